#pragma once

#include "importers/fbx/hierarchy.hpp"

#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/scene_content.hpp>

namespace galley::pipeline::fbx {

/// Gives the nodes of `scene`, which are those of `hierarchy`, their meshes, materials and skins.
/// Nodes share a mesh where its geometry, geometric transform and materials are the same.
void add_meshes(const ObjectGraph& graph, const Hierarchy& hierarchy, SceneContent& scene,
                BuildContext& context);

}  // namespace galley::pipeline::fbx
