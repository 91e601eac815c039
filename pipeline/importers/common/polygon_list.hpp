#pragma once

#include <galley/pipeline/mesh_content.hpp>

#include <cstdint>
#include <span>

namespace galley::pipeline {

/// The triangles of polygons whose corners, which index `vertices`, follow one another.
/// Each of `sizes` is at least 3, and they sum to the number of corners.
/// Vertices with UVs gain `channel::in_quad` if there are quads.
IndexCollection triangulate_polygons(std::span<const glm::vec3> positions, VertexContent& vertices,
                                     std::span<const std::uint32_t> sizes, IndexCollection corners);

}  // namespace galley::pipeline
