#pragma once

#include "dom/directions.hpp"

#include <glm/ext/matrix_double3x3.hpp>
#include <glm/ext/matrix_double4x4.hpp>
#include <glm/ext/vector_float4.hpp>
#include <glm/matrix.hpp>

namespace galley::pipeline {

/// What an affine transform does to each kind of value that a vertex has.
struct VertexTransform {
    glm::dmat3 linear;
    glm::dvec3 translation;
    /// -1 under a mirror.
    double handedness;
    /// The cofactors turn normals as the inverse transpose does, and exist for a flattening too.
    glm::dmat3 for_normals;

    explicit VertexTransform(const glm::dmat4& transform)
        : linear(transform),
          translation(transform[3]),
          handedness(glm::determinant(linear) < 0 ? -1 : 1),
          for_normals(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                      glm::cross(linear[0], linear[1])) {
        const double size = std::max({glm::length(for_normals[0]), glm::length(for_normals[1]),
                                      glm::length(for_normals[2])});
        for_normals = size > 0 ? for_normals * (handedness / size) : glm::dmat3(1);
    }

    [[nodiscard]] glm::vec3 position(const glm::dvec3& value) const {
        return linear * value + translation;
    }
    [[nodiscard]] glm::vec3 normal(const glm::dvec3& value) const {
        return unit_or_zero(for_normals * value);
    }
    [[nodiscard]] glm::vec4 tangent(const glm::vec4& value) const {
        return {unit_or_zero(linear * glm::dvec3(value)), value.w * handedness};
    }
};

}  // namespace galley::pipeline
