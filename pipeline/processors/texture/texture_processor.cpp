#include "alpha.hpp"
#include "compression.hpp"
#include "normal_map.hpp"
#include "resample.hpp"

#include <galley/pipeline/texture_processor.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace galley::pipeline {

namespace {

using namespace texture;
using format::FormatFamily;

struct Size {
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    [[nodiscard]] std::uint32_t longest() const { return std::max(width, height); }
    bool operator==(const Size&) const = default;
};

Size size_of(const TextureDescription& shape) { return {shape.width, shape.height}; }

Size wanted_size(Size size, const TextureSettings& settings) {
    const auto limit = static_cast<std::uint32_t>(settings.max_size);
    if (settings.power_of_two) size = {std::bit_ceil(size.width), std::bit_ceil(size.height)};
    const std::uint32_t from = size.longest();
    if (from <= limit) return size;
    const std::uint32_t to = settings.power_of_two ? std::bit_floor(limit) : limit;
    const auto scaled = [&](std::uint32_t side) {
        return std::max((side * to + from / 2) / from, 1U);
    };
    return {scaled(size.width), scaled(size.height)};
}

void keep_first_mip(TextureContent& texture) {
    texture.mips.resize(1);
    texture.description.mips = 1;
}

void drop_unwanted_mips(TextureContent& texture, const TextureSettings& settings) {
    TextureDescription& shape = texture.description;
    while (shape.mips > 1 && std::cmp_greater(size_of(shape).longest(), settings.max_size)) {
        shape = shape.without_top_mips(1);
        texture.mips.erase(texture.mips.begin());
    }
    if (!settings.mipmaps || wanted_size(size_of(shape), settings) != size_of(shape)) {
        keep_first_mip(texture);
    }
}

bool alpha_is_opacity(const TextureSettings& settings) {
    return settings.usage == TextureUsage::color && settings.alpha == AlphaUsage::opacity;
}

bool needs_premultiplying(const TextureDescription& shape, const TextureSettings& settings) {
    return settings.premultiply_alpha && alpha_is_opacity(settings) && !shape.premultiplied;
}

bool can_pass_through(const TextureContent& texture, const TextureSettings& settings,
                      Target target) {
    const TextureDescription& shape = texture.description;
    const FormatFamily lacking = target == Target::desktop ? FormatFamily::astc : FormatFamily::bc;
    const bool usable =
        settings.format ? *settings.format == shape.format : info(shape.format).family != lacking;
    return texture.ready_for_device && usable && !settings.color_key &&
           !needs_premultiplying(shape, settings) &&
           wanted_size(size_of(shape), settings) == size_of(shape);
}

bool is_hdr(PixelFormat format) {
    return format == PixelFormat::rgba32f ||
           codecs::uncompressed_form(format) == PixelFormat::rgba16f;
}

bool is_opaque_grey(Texel texel) {
    return texel[0] == texel[1] && texel[0] == texel[2] && texel[3] == 1;
}
bool suits_bc6h(Texel texel) {
    return std::min({texel[0], texel[1], texel[2]}) >= 0 && texel[3] == 1;
}

PixelFormat automatic_format(TextureContent& texture, TextureUsage usage, Target target) {
    using enum PixelFormat;
    const PixelFormat source = texture.description.format;
    const bool desktop = target == Target::desktop;
    if (usage == TextureUsage::normal) return desktop ? bc5 : astc4x4;
    if (is_hdr(source)) return desktop && all_texels(texture, suits_bc6h) ? bc6h : rgba16f;
    if (source == rgba16 && usage == TextureUsage::data) return rgba16;
    if (!desktop) return astc6x6;
    return usage == TextureUsage::data && all_texels(texture, is_opaque_grey) ? bc4 : bc7;
}

/// Whether the values are light whose curve is known, and stay so in `format`.
bool is_color(const TextureDescription& source, TextureUsage usage, PixelFormat format) {
    return usage == TextureUsage::color && (source.srgb || is_hdr(source.format)) &&
           format != PixelFormat::bc4 && format != PixelFormat::bc5;
}

/// `source` with the flags that it has once it is cooked to `format`.
TextureDescription with_meaning(TextureDescription source, TextureUsage usage, PixelFormat format) {
    const bool color = is_color(source, usage, format);
    source.srgb = color && info(format).has_srgb;
    source.linear_color = color && !source.srgb;
    source.normal_map = usage == TextureUsage::normal;
    return source;
}

Blend blend_for(const TextureDescription& shape, const TextureSettings& settings) {
    if (settings.usage == TextureUsage::normal) return Blend::normals;
    return alpha_is_opacity(settings) && !shape.premultiplied ? Blend::by_alpha : Blend::plain;
}

/// Gives `source` the size, the uncompressed format and the flags of `shape`.
TextureContent convert(TextureContent source, const TextureDescription& shape, Blend blend) {
    const TextureDescription& from = source.description;
    const bool same_layout =
        from.format == shape.format && from.srgb == shape.srgb && size_of(from) == size_of(shape);
    if (same_layout) source.description = shape;
    if (same_layout && blend != Blend::normals) return source;

    TextureContent other = same_layout ? TextureContent() : TextureContent(shape);
    TextureContent& converted = same_layout ? source : other;
    for (std::uint32_t mip = 0; mip < shape.mips; ++mip) {
        for (std::uint32_t index = 0; index < shape.images(); ++index) {
            resample(Picture(source, mip, index), Picture(converted, mip, index), blend);
        }
    }
    return std::move(converted);
}

void generate_mips(TextureContent& texture, Blend blend) {
    TextureDescription& shape = texture.description;
    shape.mips = format::full_mip_count(shape.width, shape.height);
    for (std::uint32_t mip = 1; mip < shape.mips; ++mip) {
        texture.mips.emplace_back(shape.mip_size(mip));
        for (std::uint32_t index = 0; index < shape.images(); ++index) {
            resample(Picture(texture, mip - 1, index), Picture(texture, mip, index), blend);
        }
    }
}

/// Takes an uncompressed texture to the texels that `format` is to hold.
TextureContent prepare(TextureContent texture, const TextureSettings& settings,
                       PixelFormat format) {
    const Blend blend = blend_for(texture.description, settings);
    if (blend == Blend::normals) complete_normals(texture);

    TextureDescription shape = with_meaning(texture.description, settings.usage, format);
    const Size size = wanted_size(size_of(shape), settings);
    shape.format = codecs::uncompressed_form(format);
    shape.width = size.width;
    shape.height = size.height;
    if (!shape.srgb && !shape.linear_color) texture.description.srgb = false;
    texture = convert(std::move(texture), shape, blend);

    if (settings.mipmaps && shape.mips == 1) {
        generate_mips(texture, blend);
        if (settings.alpha_cutoff && settings.alpha == AlphaUsage::opacity) {
            keep_alpha_coverage(texture, *settings.alpha_cutoff);
        }
    }
    if (needs_premultiplying(shape, settings)) premultiply_alpha(texture);
    return texture;
}

codecs::EncodeOptions encode_options(const TextureDescription& shape,
                                     const TextureSettings& settings) {
    const float cutoff = alpha_is_opacity(settings) ? settings.alpha_cutoff.value_or(0.5F) : 0;
    return {.best = settings.quality == TextureQuality::best,
            .srgb = shape.srgb,
            .least_visible_alpha = least_passing_alpha(cutoff)};
}

void check_content(const TextureContent& texture) {
    TextureDescription shape = texture.description;
    shape.srgb = false;
    bool valid = shape.is_valid() && texture.mips.size() == shape.mips;
    for (std::uint32_t mip = 0; valid && mip < shape.mips; ++mip) {
        valid = texture.mips[mip].size() == shape.mip_size(mip);
    }
    if (!valid) throw ContentError("the texture's mips do not fit its description");
}

}  // namespace

TextureContent TextureProcessor::process(TextureContent texture, const Settings& settings,
                                         BuildContext& context) {
    check_content(texture);
    const Target target = context.target();
    drop_unwanted_mips(texture, settings);
    if (can_pass_through(texture, settings, target)) {
        texture.description =
            with_meaning(texture.description, settings.usage, texture.description.format);
        return texture;
    }

    texture = decompress(std::move(texture));
    if (settings.color_key) apply_color_key(texture, *settings.color_key);
    const PixelFormat format =
        settings.format ? *settings.format : automatic_format(texture, settings.usage, target);
    texture = prepare(std::move(texture), settings, format);
    const codecs::EncodeOptions options = encode_options(texture.description, settings);
    return compress(std::move(texture), format, options);
}

}  // namespace galley::pipeline
