// Generated images for the texture tests and benchmark.
#pragma once

#include <galley/pipeline/texture_content.hpp>
#include <processors/texture/codecs/block.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace galley::test {

using pipeline::TextureContent;
using pipeline::codecs::Rgba8;

/// An sRGB RGBA8 image, as the importer makes them.
TextureContent paint(std::uint32_t width, std::uint32_t height,
                     const std::function<Rgba8(std::uint32_t x, std::uint32_t y)>& color);
TextureContent flat(std::uint32_t width, std::uint32_t height, Rgba8 color);
TextureContent checker(std::uint32_t side, Rgba8 even, Rgba8 odd);

/// Patches of colour with edges, shading and grain.
TextureContent photo_like(std::uint32_t side);
/// Flat cells whose edges ignore the grid of blocks.
TextureContent flat_atlas(std::uint32_t side);
TextureContent gradient(std::uint32_t side);
/// `photo_like`, with soft and hard edges in an alpha that has nothing to do with its colour.
TextureContent translucent(std::uint32_t side);

pipeline::codecs::Rows rows_of(const TextureContent& rgba8);

/// The first picture of a mip, whose format is RGBA8 or decodes to it.
std::vector<Rgba8> texels_of(const TextureContent& texture, std::uint32_t mip = 0);

/// In decibels, over the first `channels` of the first mip.
double psnr(const TextureContent& a, const TextureContent& b, std::size_t channels);

struct PngHeader {
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    std::uint8_t depth = 8;
    /// 0 grey, 2 RGB, 3 palette, 4 grey with alpha, 6 RGBA.
    std::uint8_t color_type = 6;
    bool interlaced = false;
    /// Alpha that is not 255 goes in a tRNS chunk.
    std::vector<Rgba8> palette;
    /// From 0 to 4, for every row. With none, each row gets the one that suits it.
    std::optional<int> filter;
};

/// `rows` are as PNG has them before filtering.
std::string png_file(const PngHeader& header, std::string_view rows);

}  // namespace galley::test
