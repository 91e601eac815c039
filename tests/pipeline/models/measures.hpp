// What tests measure on lists of points. Every three corners are a triangle.
#pragma once

#include <glm/ext/vector_double3.hpp>
#include <glm/ext/vector_float3.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <set>
#include <span>

namespace galley::test {

/// Along the normal, and as long as the triangle's area.
template <class Points>
glm::dvec3 area_vector(const Points& corners, std::size_t triangle) {
    const glm::dvec3 a(corners[3 * triangle]);
    return glm::cross(glm::dvec3(corners[3 * triangle + 1]) - a,
                      glm::dvec3(corners[3 * triangle + 2]) - a) /
           2.0;
}

template <class Points>
double area_of(const Points& corners) {
    double area = 0;
    for (std::size_t i = 0; i < corners.size() / 3; ++i)
        area += glm::length(area_vector(corners, i));
    return area;
}

/// Positive for a closed surface that faces outward.
template <class Points>
double volume_of(const Points& corners) {
    double volume = 0;
    for (std::size_t i = 0; i < corners.size() / 3; ++i) {
        volume += glm::dot(area_vector(corners, i), glm::dvec3(corners[3 * i])) / 3;
    }
    return volume;
}

template <class Points>
std::set<std::array<float, 3>> distinct(const Points& points) {
    std::set<std::array<float, 3>> result;
    for (const auto& point : points) result.insert({point.x, point.y, point.z});
    return result;
}

inline std::size_t nearest(std::span<const glm::vec3> points, const glm::vec3& to) {
    return std::ranges::min_element(
               points, {}, [&](const glm::vec3& point) { return glm::distance(point, to); }) -
           points.begin();
}

/// The farthest that any of `points` is from all of `sources`.
inline double largest_miss(std::span<const glm::vec3> points, std::span<const glm::vec3> sources) {
    double largest = 0;
    for (const auto& [x, y, z] : distinct(points)) {
        const glm::vec3 point(x, y, z);
        largest = std::max<double>(largest, glm::distance(point, sources[nearest(sources, point)]));
    }
    return largest;
}

}  // namespace galley::test
