#pragma once

#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/scene_content.hpp>

#include <span>
#include <string>
#include <vector>

namespace galley::pipeline {

/// Bakes each rigid mesh into the nearest node above it that can move, merged by material, and
/// removes the nodes that are then of no use. A node can move if a clip or a skin names it, or
/// `keep_nodes` does. Nodes with opaque data or a deformed mesh stay too, as do the ancestors of
/// all these. The meshes must be optimised, and each geometry have a material.
/// Returns for each mesh the extent of the smallest one that went into it; infinity if none did.
std::vector<double> flatten_scene(SceneContent& scene, std::span<const std::string> keep_nodes,
                                  BuildContext& context);

}  // namespace galley::pipeline
