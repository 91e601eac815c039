#pragma once

#include <galley/format/material.hpp>
#include <galley/format/property.hpp>
#include <galley/ref.hpp>

#include <span>
#include <string_view>

namespace galley {

class Effect;
class Texture;

/// The first of `properties` with that name, or null.
[[nodiscard]] const format::Property* find_property(std::span<const format::Property> properties,
                                                    std::string_view name) noexcept;

struct MaterialTexture {
    /// Its slot, UV set, sampler and transform.
    const format::MaterialTexture* values = nullptr;
    Ref<Texture> texture;
};

struct Material {
    /// Its name, colours, effect parameters and opaque data.
    const format::Material* values = nullptr;
    std::span<const MaterialTexture> textures;
    /// Empty if it has none.
    Ref<Effect> effect;

    /// Null if nothing is in `slot`, which is one of `format::slot` or an effect's own.
    [[nodiscard]] const MaterialTexture* find_texture(std::string_view slot) const noexcept;
};

}  // namespace galley
