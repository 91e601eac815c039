#pragma once

#include <galley/pipeline/model_content.hpp>

#include "processors/model/vertex_plan.hpp"

#include <span>
#include <vector>

namespace galley::pipeline {

/// Empty buffers, one for each stream of `plan`. Throws ContentError if a vertex is too large.
std::vector<VertexBufferContent> buffers_for(const VertexPlan& plan);

/// Writes the geometry's vertices into `streams`, from the vertex `base` on.
void pack_vertices(const MeshContent& mesh, const GeometryContent& geometry, const VertexPlan& plan,
                   std::span<VertexBufferContent> streams, std::size_t base);

/// What a device gets for `value`, once it is stored in a format that is not an integer one.
glm::vec4 as_stored(const glm::vec4& value, format::VertexFormat format, const format::Grid& grid);

}  // namespace galley::pipeline
