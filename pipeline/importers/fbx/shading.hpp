// What a material's properties mean, for each of the shaders that exporters write.
#pragma once

#include "importers/fbx/object_graph.hpp"

#include <galley/pipeline/material_content.hpp>

namespace galley::pipeline::fbx {

struct TextureSlot {
    std::string name;
    TextureUsage usage = TextureUsage::data;
};

/// Where the texture that drives `property` belongs; nowhere if the material does not use it.
std::optional<TextureSlot> slot_for(const Object& material, std::string_view property,
                                    const Object& texture, const Document& document);

/// Sets all of `content` but its textures, which it has already.
void read_shading(const Object& material, const Document& document, MaterialContent& content);

}  // namespace galley::pipeline::fbx
