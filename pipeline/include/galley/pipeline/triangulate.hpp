#pragma once

#include <glm/ext/vector_float3.hpp>

#include <cstdint>
#include <span>

namespace galley::pipeline {

/// Fills a polygon of n >= 3 corners with n - 2 triangles of the same winding. It may be concave,
/// bent or keyholed, and have collinear or repeated corners. A convex quad splits from corner 0
/// to corner 2.
/// `corners` index `positions` and must be in range. `triangles` has room for 3 * (n - 2) values,
/// and gets indices into `corners`.
void triangulate_polygon(std::span<const glm::vec3> positions,
                         std::span<const std::uint32_t> corners,
                         std::span<std::uint32_t> triangles);

}  // namespace galley::pipeline
