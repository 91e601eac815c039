#pragma once

#include "importers/gltf/nodes.hpp"

namespace galley::pipeline::gltf {

/// The document's clips, less their channels for nodes that `scene` does not have.
std::vector<AnimationContent> read_animations(const Document& document, const Hierarchy& hierarchy,
                                              const SceneContent& scene, BuildContext& context);

}  // namespace galley::pipeline::gltf
