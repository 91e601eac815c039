#include "importers/fbx/material_library.hpp"

#include "importers/fbx/shading.hpp"

#include <fmt/core.h>

namespace galley::pipeline::fbx {

namespace {

bool is_texture(const Object& object) {
    return object.is("Texture") || object.is("LayeredTexture");
}

const Object* pick(const std::vector<const Object*>& objects, std::int32_t index) {
    return static_cast<std::size_t>(index) < objects.size() ? objects[index] : nullptr;
}

std::uint32_t uv_set_of(const Object& texture, std::span<const std::string> names) {
    const auto found = std::ranges::find(names, texture.properties.text("UVSet"));
    return found != names.end() && !found->empty() ? found - names.begin() : 0;
}

}  // namespace

MaterialLibrary::MaterialLibrary(const ObjectGraph& graph, SceneContent& scene,
                                 BuildContext& context)
    : document_(graph.document()),
      scene_(scene),
      context_(context),
      textures_(graph),
      blank_{.record = &document_.root()} {}

std::vector<std::optional<MaterialId>> MaterialLibrary::materials_of(
    const Object& model, const Object& first_model, std::span<const Surface> surfaces,
    std::span<const std::string> uv_set_names) {
    std::vector<const Object*> materials = model.sources_of("Material");
    if (&model != &first_model) {
        const std::vector<const Object*> more = first_model.sources_of("Material");
        for (std::size_t i = materials.size(); i < more.size(); ++i) materials.push_back(more[i]);
    }
    const std::vector<const Object*> textures = model.sources_of("Texture");

    std::vector<std::optional<MaterialId>> ids;
    ids.reserve(surfaces.size());
    for (const Surface& surface : surfaces) {
        Variant variant{pick(materials, surface.material)};
        if (variant.material == nullptr)
            variant.material = materials.empty() ? &blank_ : materials[0];
        const auto bind = [&](std::string_view property, const Object* texture) {
            if (texture == nullptr || property.empty() || !is_texture(*texture)) return;
            if (const Object* image = image_texture_behind(*texture)) {
                variant.bindings.push_back(
                    {property, texture, image, uv_set_of(*image, uv_set_names)});
            }
        };
        for (const auto& [texture, property] : variant.material->sources) bind(property, texture);
        for (const auto& [property, index] : surface.textures)
            bind(property, pick(textures, index));

        if (variant.material == &blank_ && variant.bindings.empty()) {
            ids.emplace_back();
            continue;
        }
        const auto [entry, is_new] = ids_.try_emplace(std::move(variant));
        if (is_new) entry->second = scene_.add(convert(entry->first));
        ids.emplace_back(entry->second);
    }
    return ids;
}

MaterialContent MaterialLibrary::convert(const Variant& variant) {
    MaterialContent content;
    for (const Binding& binding : variant.bindings) {
        const auto slot =
            slot_for(*variant.material, binding.property, *binding.connected, document_);
        if (!slot || content.textures.contains(slot->name)) continue;
        if (binding.connected->sources_of("Texture").size() > 1) {
            context_.warn(
                variant.material->identity(),
                fmt::format("only the first layer of `{}` is used", binding.connected->name));
        }
        TextureReference& texture = content.textures[slot->name] = textures_.read(*binding.image);
        texture.usage = slot->usage;
        texture.uv_set = binding.uv_set;
    }
    read_shading(*variant.material, document_, content);
    return content;
}

}  // namespace galley::pipeline::fbx
