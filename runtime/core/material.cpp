#include <galley/material.hpp>

namespace galley {

const format::Property* find_property(std::span<const format::Property> properties,
                                      std::string_view name) noexcept {
    for (const format::Property& property : properties) {
        if (property.name == name) return &property;
    }
    return nullptr;
}

const MaterialTexture* Material::find_texture(std::string_view slot) const noexcept {
    for (const MaterialTexture& texture : textures) {
        if (texture.values->slot == slot) return &texture;
    }
    return nullptr;
}

}  // namespace galley
