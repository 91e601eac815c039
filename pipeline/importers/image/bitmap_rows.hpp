// Rows of pixels as TGA and BMP files hold them: packed channels, or indices into a palette.
#pragma once

#include "stored_texels.hpp"

#include <vector>

namespace galley::pipeline::image {

using Color = std::array<std::uint8_t, 4>;

struct BitmapLayout {
    /// 1, 2, 4, 8, 16, 24 or 32. Of the pixels in one byte, the first has the highest bits.
    std::uint32_t bits = 0;
    /// Red, green, blue and alpha.
    std::array<BitField, 4> channels{};
    /// If there is one, a pixel is an index of up to 16 bits. One past its end is black.
    std::vector<Color> palette;

    /// The bytes of `width` pixels, with no padding.
    [[nodiscard]] std::size_t row_size(std::size_t width) const { return (width * bits + 7) / 8; }
};

/// Blue, green and red from the lowest bits, five bits each in 16 and else eight. Alpha, if it is
/// wanted, has the bits that are left.
BitmapLayout bgr_layout(std::uint32_t bits, bool with_alpha);

/// `stored` holds `count` colours, one after another.
std::vector<Color> unpack_palette(const BitmapLayout& layout, FileBytes stored, std::size_t count);

struct BitmapRows {
    FileBytes bytes;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    /// From the start of one row to the next.
    std::size_t stride = 0;
    bool from_bottom = false;
    bool from_right = false;
};

/// Throws TruncatedImage if `rows` lacks a pixel.
TextureContent unpack_bitmap(BitmapLayout layout, const BitmapRows& rows);

/// Programs that write spare bits either mean them as alpha or leave them all zero.
void make_opaque_if_alpha_is_blank(TextureContent& picture);

}  // namespace galley::pipeline::image
