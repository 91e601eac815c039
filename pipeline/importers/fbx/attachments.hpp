#pragma once

#include "importers/fbx/hierarchy.hpp"

#include <galley/pipeline/opaque_data.hpp>

namespace galley::pipeline::fbx {

/// The user properties of a node and of its attribute, and its camera or light.
OpaqueData read_attachments(const Node& node, double metres_per_unit, bool from_blender);

}  // namespace galley::pipeline::fbx
