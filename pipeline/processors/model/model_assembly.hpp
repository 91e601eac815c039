#pragma once

#include <galley/pipeline/model_processor.hpp>

#include "processors/model/vertex_plan.hpp"

#include <vector>

namespace galley::pipeline {

/// One plan for each geometry of each mesh.
using VertexPlans = std::vector<std::vector<VertexPlan>>;

/// Moves the scene's finished meshes and nodes into `model`'s meshes, buffers and bones.
void assemble_model(SceneContent scene, const VertexPlans& plans, const ModelSettings& settings,
                    ModelContent& model);

}  // namespace galley::pipeline
