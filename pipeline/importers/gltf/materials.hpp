#pragma once

#include <galley/pipeline/scene_content.hpp>

#include "importers/gltf/document.hpp"

namespace galley::pipeline::gltf {

/// Adds a document's materials to a scene as primitives use them, so that an unused one asks for
/// no texture.
class Materials {
public:
    Materials(const Document& document, SceneContent& scene);

    /// None for a missing index.
    std::optional<MaterialId> use(const Json& index);

private:
    MaterialContent read(const Json& json);
    void read_extension(MaterialContent& material, const Json& extension);
    /// Returns false if `info` is missing, or its texture has no image.
    bool add_texture(MaterialContent& material, std::string_view slot, TextureUsage usage,
                     const Json& info);
    const TextureReference& image(const Json& index);

    const Document& document_;
    SceneContent& scene_;
    std::vector<Json> materials_;
    std::vector<Json> textures_;
    std::vector<Json> images_;
    std::vector<Json> samplers_;
    std::vector<std::optional<MaterialId>> ids_;
    std::vector<std::optional<TextureReference>> loaded_images_;
};

}  // namespace galley::pipeline::gltf
