#pragma once

#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/material_processor.hpp>
#include <galley/pipeline/scene_content.hpp>

#include <vector>

namespace galley::pipeline {

/// Removes geometries with no triangle, and meshes with no geometry or no node.
/// Returns where each mesh went.
std::vector<std::optional<MeshId>> remove_unused_meshes(SceneContent& scene);

/// Processes the materials in use, and keeps one of each set that draws alike. Afterwards every
/// geometry has a material, which indexes the result.
std::vector<ModelMaterialContent> take_materials(SceneContent& scene, BuildContext& context);

}  // namespace galley::pipeline
