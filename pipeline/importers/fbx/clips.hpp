#pragma once

#include "importers/fbx/hierarchy.hpp"

#include <galley/pipeline/scene_content.hpp>

namespace galley::pipeline::fbx {

/// Adds a clip for each take, unless no take animates anything: exporters write an empty one into
/// every file. `scene` has the nodes of `hierarchy` and their meshes.
void add_clips(const ObjectGraph& graph, const Hierarchy& hierarchy, SceneContent& scene);

}  // namespace galley::pipeline::fbx
