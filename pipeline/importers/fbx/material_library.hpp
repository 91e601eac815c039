#pragma once

#include "importers/fbx/mesh_conversion.hpp"
#include "importers/fbx/textures.hpp"

#include <galley/pipeline/build_context.hpp>

namespace galley::pipeline::fbx {

/// Adds the materials that meshes use to a scene. One FBX material becomes several where meshes
/// give it different textures, or keep its UV sets in different places.
class MaterialLibrary {
public:
    MaterialLibrary(const ObjectGraph& graph, SceneContent& scene, BuildContext& context);

    /// A material for each surface of a mesh as `model` shows it. Where it has fewer than
    /// `first_model`, which shows the same mesh, that one's fill in.
    std::vector<std::optional<MaterialId>> materials_of(const Object& model,
                                                        const Object& first_model,
                                                        std::span<const Surface> surfaces,
                                                        std::span<const std::string> uv_set_names);

private:
    struct Binding {
        std::string_view property;
        const Object* connected = nullptr;
        const Object* image = nullptr;
        std::uint32_t uv_set = 0;

        auto operator<=>(const Binding&) const = default;
    };
    struct Variant {
        const Object* material = nullptr;
        std::vector<Binding> bindings;

        auto operator<=>(const Variant&) const = default;
    };

    MaterialContent convert(const Variant& variant);

    const Document& document_;
    SceneContent& scene_;
    BuildContext& context_;
    TextureReader textures_;
    /// Stands in where version 6 gives polygons a texture and no material.
    Object blank_;
    std::map<Variant, MaterialId> ids_;
};

}  // namespace galley::pipeline::fbx
