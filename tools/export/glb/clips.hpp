#pragma once

#include "export/glb/hierarchy.hpp"

#include <span>

namespace galley::exporting::glb {

/// Adds the model's clips in order. The nodes must have their meshes already.
void add_clips(Document& document, const ModelAnimation& animation,
               std::span<const BoneNodes> nodes);

}  // namespace galley::exporting::glb
