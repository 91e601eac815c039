#pragma once

#include <galley/pipeline/animation_processor.hpp>
#include <galley/pipeline/scene_content.hpp>

#include <cstddef>

namespace galley::pipeline::animation {

/// A target's longest delta is stored as this many steps.
inline constexpr float largest_stored_delta = 32767;

/// Renumbers the rows of a mesh's targets and vertices, so that each is the place of its first
/// delta among the mesh's stored ones. Drops deltas that move nothing.
void number_morph_rows(MeshContent& mesh);

/// Appends the stored deltas of a mesh whose rows are numbered.
ModelMorphContent store_morph(const MeshContent& mesh, Bytes& deltas);

/// The weight at rest of one target of the node's mesh.
float rest_weight(const SceneContent& scene, const NodeContent& node, std::size_t target);

}  // namespace galley::pipeline::animation
