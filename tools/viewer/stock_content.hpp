#pragma once

#include <galley/content_manager.hpp>
#include <galley/effect.hpp>
#include <galley/material.hpp>
#include <galley/memory_source.hpp>
#include <galley/texture.hpp>

#include <array>

namespace galley::viewer {

/// The cooked stock effects, which the build embeds.
extern const std::span<const MemoryFile> stock_effect_files;

/// What is drawn with where a material has no effect or texture of its own.
class StockContent {
public:
    explicit StockContent(DeviceContext& context);

    [[nodiscard]] Effect& effect_for(const Material& material);
    /// White, or null for a shape that galley has no textures of.
    [[nodiscard]] Texture* blank(format::ImageShape shape) const;

private:
    MemorySource source_{stock_effect_files};
    ContentManager content_;
    Ref<Effect> basic_;
    Ref<Effect> pbr_;
    Ref<Texture> plane_;
    Ref<Texture> plane_array_;
    Ref<Texture> cube_;
};

}  // namespace galley::viewer
