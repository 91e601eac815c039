// Opaque data back in glTF's terms. docs/importers.md has the keys.
#pragma once

#include "export/glb/document.hpp"

#include <galley/format/property.hpp>

#include <functional>
#include <span>
#include <string_view>

namespace galley::exporting::glb {

/// The `textureInfo` for a material's slot, or null if the slot is empty.
using DescribeTexture = std::function<Json(std::string_view slot)>;

/// Gives a material its extensions and extras.
void add_material_data(Document& document, Json& material,
                       std::span<const format::Property> properties,
                       const DescribeTexture& describe_texture);

/// Gives a node, which is not in the document yet, its camera, light, extensions and extras.
void add_node_data(Document& document, Json& node, std::span<const format::Property> properties);

}  // namespace galley::exporting::glb
