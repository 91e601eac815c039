#include <galley/model.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace galley {

const ModelLevel& ModelMeshPart::pick_level(float pixels_per_unit, float tolerance) const noexcept {
    std::size_t level = levels.size() - 1;
    while (level > 0 && !(levels[level].error * pixels_per_unit <= tolerance)) --level;
    return levels[level];
}

float pixels_per_unit(float distance, float vertical_field, float viewport_height) noexcept {
    if (distance <= 0) return std::numeric_limits<float>::infinity();
    return viewport_height / (2 * distance * std::tan(vertical_field / 2));
}

std::optional<std::uint32_t> Model::find_bone(std::string_view name) const noexcept {
    const auto found = std::ranges::find(bones(), name, &ModelBone::name);
    if (found == bones().end()) return std::nullopt;
    return static_cast<std::uint32_t>(found - bones().begin());
}

void Model::copy_absolute_bone_transforms(std::span<Matrix> absolute) const noexcept {
    animation_.absolute_transforms(rest_pose_, absolute);
}

}  // namespace galley
