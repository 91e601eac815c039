#include <galley/pipeline/transform.hpp>

#include "dom/directions.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <optional>

namespace galley::pipeline {

namespace {

/// Below this, a shear is the rounding of a matrix that was stored as floats.
constexpr double noise = 1e-6;

/// Right-handed axes along the columns, each made square to those before it. A column that adds no
/// direction gets one that completes the set.
glm::dmat3 orthonormal_axes(const glm::dmat3& columns) {
    std::array<std::optional<glm::dvec3>, 3> axes;
    for (int i = 0; i < 3; ++i) {
        glm::dvec3 rest = columns[i];
        for (const auto& axis : axes) {
            if (axis) rest -= *axis * glm::dot(*axis, rest);
        }
        if (glm::length(rest) > 1e-12 * glm::length(columns[i])) axes[i] = glm::normalize(rest);
    }
    if (!axes[0] && !axes[1] && !axes[2]) return glm::dmat3(1);
    for (int pass = 0; pass < 2; ++pass) {
        for (int i = 0; i < 3; ++i) {
            const auto& next = axes[(i + 1) % 3];
            const auto& last = axes[(i + 2) % 3];
            if (axes[i] || !next) continue;
            axes[i] = last ? glm::cross(*next, *last) : any_perpendicular(*next);
        }
    }
    const double handedness = glm::dot(*axes[0], glm::cross(*axes[1], *axes[2])) < 0 ? -1 : 1;
    return {*axes[0] * handedness, *axes[1], *axes[2]};
}

}  // namespace

Transform Transform::from_matrix(const glm::dmat4& matrix) {
    const glm::dmat3 axes = orthonormal_axes(glm::dmat3(matrix));
    const glm::dmat3 upper = glm::transpose(axes) * glm::dmat3(matrix);
    glm::dvec3 scale(upper[0][0], upper[1][1], upper[2][2]);
    // A column that lies in the plane of the others is all shear, which needs a scale to act on.
    for (int i = 1; i < 3; ++i) {
        const double length = glm::length(upper[i]);
        if (std::abs(scale[i]) < 1e-9 * length) scale[i] = 1e-9 * length;
    }
    const auto shear = [&](int row, int column) {
        const double ratio = scale[column] == 0 ? 0 : upper[column][row] / scale[column];
        return std::abs(ratio) < noise ? 0 : ratio;
    };
    return {.translation = glm::vec3(matrix[3]),
            .rotation = glm::quat(glm::quat_cast(axes)),
            .scale = scale,
            .shear = {shear(0, 1), shear(0, 2), shear(1, 2)}};
}

glm::dmat4 Transform::matrix() const {
    const glm::dmat3 axes = glm::mat3_cast(glm::normalize(glm::dquat(rotation)));
    const glm::dvec3 lean = shear;
    const glm::dvec3 size = scale;
    return {glm::dvec4(axes[0] * size.x, 0), glm::dvec4((axes[1] + axes[0] * lean.x) * size.y, 0),
            glm::dvec4((axes[2] + axes[0] * lean.y + axes[1] * lean.z) * size.z, 0),
            glm::dvec4(translation, 1)};
}

}  // namespace galley::pipeline
