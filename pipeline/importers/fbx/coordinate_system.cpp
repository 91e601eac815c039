#include "importers/fbx/coordinate_system.hpp"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

#include <cmath>

namespace galley::pipeline::fbx {

namespace {

/// Row by row, the file's directions for right, up and towards the viewer.
glm::dmat3 read_axes(const Properties& settings) {
    constexpr std::array<std::string_view, 3> names{"CoordAxis", "UpAxis", "FrontAxis"};
    const bool z_up = settings.choice("UpAxis", 1) == 2;
    const std::array<int, 3> usual_axes{0, z_up ? 2 : 1, z_up ? 1 : 2};
    const std::array<int, 3> usual_signs{1, 1, z_up ? -1 : 1};

    glm::dmat3 axes(0);
    for (int row = 0; row < 3; ++row) {
        const int axis = settings.choice(names[row], usual_axes[row]);
        const int sign = settings.choice(std::string(names[row]) + "Sign", usual_signs[row]);
        if (axis >= 0 && axis < 3) axes[axis][row] = sign < 0 ? -1 : 1;
    }
    return axes;
}

}  // namespace

CoordinateSystem read_coordinate_system(const ObjectGraph& graph) {
    const Record* record = graph.document().global_settings();
    if (record == nullptr) return {};
    const Properties settings(*record, nullptr);

    const double centimetres = settings.number("UnitScaleFactor", 1);
    if (!std::isfinite(centimetres) || centimetres < 1e-12 || centimetres > 1e12) {
        record->fail(fmt::format("has the impossible UnitScaleFactor {}", centimetres));
    }
    const glm::dmat3 axes = read_axes(settings);
    if (glm::determinant(axes) == 0) record->fail("does not name three different axes");
    const bool is_left_handed = glm::determinant(axes) < 0;
    return {.is_left_handed = is_left_handed,
            .metres_per_unit = centimetres / 100,
            .rotation = glm::quat(glm::quat_cast(axes * glm::dmat3(mirror_if(is_left_handed))))};
}

glm::dmat4 mirror_if(bool mirrored) {
    glm::dmat4 matrix(1);
    matrix[0][0] = mirrored ? -1 : 1;
    return matrix;
}

}  // namespace galley::pipeline::fbx
