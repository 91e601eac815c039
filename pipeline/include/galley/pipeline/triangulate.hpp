#pragma once

#include <glm/ext/vector_float3.hpp>

#include <cstdint>
#include <span>
#include <string_view>

namespace galley::pipeline {

namespace channel {
/// uint32: 1 at the corners of the source's quads, whose two triangles must follow one another as
/// `triangulate_polygon` gives them. Bakers derive a quad's tangents their own way. Not cooked.
inline constexpr std::string_view in_quad = "in_quad";
}  // namespace channel

/// Fills a polygon of n >= 3 corners with n - 2 triangles of the same winding. It may be concave,
/// bent or keyholed, and have collinear or repeated corners. A convex quad splits from corner 0
/// to corner 2.
/// `corners` index `positions` and must be in range. `triangles` has room for 3 * (n - 2) values,
/// and gets indices into `corners`.
void triangulate_polygon(std::span<const glm::vec3> positions,
                         std::span<const std::uint32_t> corners,
                         std::span<std::uint32_t> triangles);

}  // namespace galley::pipeline
