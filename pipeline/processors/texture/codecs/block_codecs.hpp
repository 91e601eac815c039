// Block compression of whole rows, on the calling thread.
#pragma once

#include "block.hpp"

#include <galley/format/texture.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace galley::pipeline::codecs {

using format::PixelFormat;

/// The uncompressed format that blocks of `format` are made from and decode to.
constexpr PixelFormat uncompressed_form(PixelFormat format) {
    if (info(format).family == format::FormatFamily::uncompressed) return format;
    const bool hdr = format == PixelFormat::bc6h || format == PixelFormat::bc6h_signed;
    return hdr ? PixelFormat::rgba16f : PixelFormat::rgba8;
}

struct EncodeOptions {
    /// Spends more time for less error.
    bool best = false;
    bool srgb = false;
    /// BC1 makes the texels whose alpha is below this transparent. It is 0 where alpha is data;
    /// otherwise BC7 keeps a cutout's alphas exact, at some cost to its colours.
    std::uint8_t least_visible_alpha = 0;
};

/// `format` is a block format other than `bc2` and `bc6h_signed`. No block depends on another.
void encode_blocks(PixelFormat format, const EncodeOptions& options, const Rows& rows,
                   std::span<std::byte> blocks);

/// `format` is any block format, and any bytes are valid.
void decode_blocks(PixelFormat format, std::span<const std::byte> blocks, std::uint32_t width,
                   std::uint32_t height, std::span<std::byte> texels);

}  // namespace galley::pipeline::codecs
