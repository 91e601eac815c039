#pragma once

#include <galley/pipeline/scene_content.hpp>

#include "importers/gltf/document.hpp"

namespace galley::pipeline::gltf {

/// What became of one of a document's nodes.
struct PlacedNode {
    /// None for a node that the scene does not need.
    std::optional<NodeId> id;
    /// The nodes that show its mesh: itself, or a child for each instance.
    std::vector<NodeId> instances;
};

struct Hierarchy {
    /// By the document's index.
    std::vector<PlacedNode> nodes;
    /// What the scene's mesh ids stand for.
    std::vector<Json> meshes;
};

/// Adds the nodes and skins of the document's default scene to `scene`, but no meshes.
Hierarchy read_hierarchy(const Document& document, SceneContent& scene, BuildContext& context);

}  // namespace galley::pipeline::gltf
