// Morphing and skinning on the CPU, as the stock effects do them on the GPU.
#include <galley/animation.hpp>
#include <galley/format/lanes.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>

namespace galley {

namespace {

using namespace format::lanes;

format::Vector3 direction_of(Lanes vector) noexcept {
    // Squares of what a tiny or a huge scale leaves would not fit a float.
    const float size = largest(magnitude(vector));
    return std::isnormal(size) ? first3(vector / size / length(vector / size)) : format::Vector3{};
}

}  // namespace

const format::Deformer* ModelAnimation::find_deformer(std::uint32_t bone) const noexcept {
    const auto found = std::ranges::lower_bound(deformers_, bone, {}, &format::Deformer::bone);
    return found != deformers_.end() && found->bone == bone ? &*found : nullptr;
}

DeformedVertex ModelAnimation::morph_vertex(const format::Deformer& deformer,
                                            std::span<const float> morph_weights, std::uint32_t row,
                                            DeformedVertex vertex) const noexcept {
    assert(morph_weights.size() >= rest_weights_.size());
    Lanes position = load3(vertex.position.data());
    Lanes normal = load3(vertex.normal.data());
    if (deformer.morph != format::no_index) {
        const format::Morph& morph = morphs_[deformer.morph];
        for (std::size_t i = row; i < morph.delta_count; ++i) {
            const MorphDelta& delta = deltas_[morph.first_delta + i];
            const float weight =
                morph_weights[deformer.first_weight + static_cast<std::size_t>(delta.target)];
            position += load3(delta.position.data()) * weight;
            normal += load3(delta.normal.data()) * weight;
            if (delta.last != 0) break;
        }
    }
    return {first3(position), direction_of(normal)};
}

DeformedVertex skin_vertex(std::span<const Matrix> skinning, std::span<const std::uint32_t> joints,
                           std::span<const float> weights, DeformedVertex vertex) noexcept {
    assert(joints.size() == weights.size());
    std::array<Lanes, 4> blended{};
    for (std::size_t i = 0; i < joints.size(); ++i) {
        if (joints[i] >= skinning.size()) continue;
        for (std::size_t column = 0; column < 4; ++column) {
            blended[column] += load4(&skinning[joints[i]][4 * column]) * weights[i];
        }
    }
    const auto& [x, y, z, w] = blended;
    const auto& [position, normal] = vertex;
    // The inverse transpose, but for its size.
    const Lanes turned =
        cross(y, z) * normal[0] + cross(z, x) * normal[1] + cross(x, y) * normal[2];
    return {first3(x * position[0] + y * position[1] + z * position[2] + w),
            direction_of(dot(x, cross(y, z)) < 0 ? -turned : turned)};
}

}  // namespace galley
