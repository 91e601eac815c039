#pragma once

#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/material_content.hpp>
#include <galley/pipeline/settings.hpp>
#include <galley/pipeline/texture_content.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace galley::pipeline {

class CookedWriter;

enum class TextureQuality : std::uint8_t { standard, best };

/// What a colour image's alpha means.
enum class AlphaUsage : std::uint8_t { opacity, data };

/// Red, green and blue as an 8-bit image holds them.
using ColorKey = std::array<std::uint8_t, 3>;

struct TextureSettings {
    TextureUsage usage = TextureUsage::color;
    /// None lets the target, the usage and the image decide.
    std::optional<PixelFormat> format;
    TextureQuality quality = TextureQuality::standard;
    bool mipmaps = true;
    AlphaUsage alpha = AlphaUsage::opacity;
    bool premultiply_alpha = false;
    std::optional<float> alpha_cutoff;
    std::optional<ColorKey> color_key;
    int max_size = format::max_texture_side;
    bool power_of_two = false;

    void declare(SettingList& list);
};

/// Gives an image its size, its mips and a format that the target's devices sample.
struct TextureProcessor {
    static constexpr std::string_view name = "texture";
    static constexpr std::string_view help = "Makes mips and compresses an image for the target";
    static constexpr std::uint32_t version = 1;
    using Input = TextureContent;
    using Settings = TextureSettings;

    static TextureContent process(TextureContent texture, const Settings& settings,
                                  BuildContext& context);
};

struct TextureWriter {
    static constexpr format::Kind kind = format::texture_kind;
    static constexpr std::uint32_t version = 1;
    using Content = TextureContent;

    static void write(const TextureContent& texture, CookedWriter& file);
};

}  // namespace galley::pipeline
