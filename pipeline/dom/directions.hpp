// Small geometry on directions, in arithmetic that rounds alike on every CPU.
#pragma once

#include <glm/ext/vector_double3.hpp>
#include <glm/ext/vector_float3.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace galley::pipeline {

/// False for a zero or non-finite vector.
inline bool has_direction(const glm::vec3& vector) {
    const float squared = glm::dot(vector, vector);
    return squared >= std::numeric_limits<float>::min() &&
           squared <= std::numeric_limits<float>::max();
}

/// Zero where there is no direction. In doubles, since tiny triangles underflow floats.
inline glm::vec3 unit_or_zero(const glm::dvec3& vector) {
    const double length = glm::length(vector);
    return length > 0 && std::isfinite(length) ? glm::vec3(vector * (1 / length)) : glm::vec3(0);
}

template <class Vector>
Vector any_perpendicular(const Vector& unit) {
    const Vector axis = std::abs(unit.x) < 0.9F ? Vector(1, 0, 0) : Vector(0, 1, 0);
    return glm::normalize(axis - unit * glm::dot(unit, axis));
}

/// In radians, within 1e-4. The C library's `acos` varies with the CPU.
inline float angle_of(float cosine) {
    const float x = std::min(std::abs(cosine), 1.0F);
    // Abramowitz and Stegun, 4.4.45.
    const float acute =
        std::sqrt(1 - x) * (1.5707288F + x * (-0.2121144F + x * (0.0742610F - x * 0.0187293F)));
    return cosine < 0 ? std::numbers::pi_v<float> - acute : acute;
}

/// Between unit vectors.
inline float angle_between(const glm::vec3& a, const glm::vec3& b) {
    return angle_of(glm::dot(a, b));
}

}  // namespace galley::pipeline
