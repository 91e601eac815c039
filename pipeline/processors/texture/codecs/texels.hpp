// Rows of the uncompressed formats as floats.
#pragma once

#include <galley/format/texture.hpp>

#include <cstddef>
#include <span>

namespace galley::pipeline::codecs {

using format::PixelFormat;

/// Red, green, blue and alpha, with arithmetic on all four at once.
using Texel = float __attribute__((vector_size(16)));

struct TexelFormat {
    /// An uncompressed one.
    PixelFormat format = PixelFormat::rgba8;
    /// Whether loading takes the sRGB curve off colour, and storing puts it on.
    bool srgb = false;

    bool operator==(const TexelFormat&) const = default;
};

/// Every loaded value is in the range of a half float.
void load_texels(TexelFormat from, std::span<const std::byte> bytes, std::span<Texel> texels);

/// Clamps to the format's range and rounds to the nearest. Only `rgba8` can be stored as sRGB.
void store_texels(std::span<const Texel> texels, TexelFormat to, std::span<std::byte> bytes);

/// `texel` with the blue that makes red and green a unit normal.
Texel with_normal_z(Texel texel);

}  // namespace galley::pipeline::codecs
