#pragma once

#include <galley/pipeline/model_content.hpp>

#include <span>

namespace galley::pipeline {

/// `points` holds each vertex's position.
MeshletsContent build_meshlets(const IndexCollection& indices, std::span<const glm::vec3> points);

}  // namespace galley::pipeline
