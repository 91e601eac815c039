// Cooked textures as image files. Each returns a whole file, or throws std::runtime_error.
#pragma once

#include <galley/format/texture.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace galley::exporting {

struct TextureData {
    format::TextureDescription description;
    /// From the largest, each with all its pictures.
    std::vector<std::span<const std::byte>> mips;
};

/// The first picture of a mip as 8-bit RGBA. Colour in linear light gets the sRGB curve, and a
/// two-channel normal map gets its Z.
std::string texture_to_png(const TextureData& texture, std::uint32_t mip);

/// These hold the stored blocks of every picture. DDS has no ASTC.
std::string texture_to_dds(const TextureData& texture);
std::string texture_to_ktx2(const TextureData& texture);

/// One picture's texels, row by row, as a device samples them when they are not marked sRGB.
std::vector<std::array<float, 4>> decode_image(format::PixelFormat format, std::uint32_t width,
                                               std::uint32_t height,
                                               std::span<const std::byte> blocks);

}  // namespace galley::exporting
