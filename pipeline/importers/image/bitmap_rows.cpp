#include "bitmap_rows.hpp"

#include <galley/pipeline/parallel.hpp>

#include <algorithm>

namespace galley::pipeline::image {

namespace {

constexpr Color black{0, 0, 0, 255};

/// Takes one channel out of a pixel, as eight bits.
class Channel {
public:
    Channel(BitField field, std::uint8_t if_absent) {
        const unsigned kept = std::min<unsigned>(field.bits, 8);
        shift_ = field.offset + field.bits - kept;
        mask_ = (1U << kept) - 1;
        levels_[0] = kept == 0 ? if_absent : 0;
        for (unsigned value = 1; value <= mask_; ++value)
            levels_[value] = static_cast<std::uint8_t>((value * 255 + mask_ / 2) / mask_);
    }

    std::uint8_t operator()(std::uint32_t pixel) const { return levels_[pixel >> shift_ & mask_]; }

private:
    unsigned shift_ = 0;
    unsigned mask_ = 0;
    std::array<std::uint8_t, 256> levels_{};
};

template <std::size_t bytes>
void convert_pixels(const std::byte* stored, std::span<Color> row, const auto& color_of) {
    for (Color& color : row) {
        std::uint32_t pixel = 0;
        for (std::size_t i = 0; i < bytes; ++i)
            pixel |= std::to_integer<std::uint32_t>(*stored++) << (8 * i);
        color = color_of(pixel);
    }
}

void convert_row(std::uint32_t bits, const std::byte* stored, std::span<Color> row,
                 const auto& color_of) {
    if (bits == 8) return convert_pixels<1>(stored, row, color_of);
    if (bits == 16) return convert_pixels<2>(stored, row, color_of);
    if (bits == 24) return convert_pixels<3>(stored, row, color_of);
    if (bits == 32) return convert_pixels<4>(stored, row, color_of);
    for (std::size_t x = 0; x < row.size(); ++x) {
        const auto byte = std::to_integer<std::uint32_t>(stored[x * bits / 8]);
        row[x] = color_of(byte >> (8 - bits - x * bits % 8) & ((1U << bits) - 1));
    }
}

void unpack_row(const BitmapLayout& layout, const std::array<Channel, 4>& channels,
                const std::byte* stored, std::span<Color> row) {
    if (!layout.palette.empty()) {
        convert_row(
            layout.bits, stored, row,
            [palette = layout.palette.data()](std::uint32_t index) { return palette[index]; });
        return;
    }
    convert_row(layout.bits, stored, row, [channels](std::uint32_t pixel) {
        return Color{channels[0](pixel), channels[1](pixel), channels[2](pixel),
                     channels[3](pixel)};
    });
}

std::array<Channel, 4> channels_of(const BitmapLayout& layout) {
    const auto& [red, green, blue, alpha] = layout.channels;
    return {Channel(red, 0), Channel(green, 0), Channel(blue, 0), Channel(alpha, 255)};
}

std::span<Color> colors_of(TextureContent& picture) {
    return {reinterpret_cast<Color*>(picture.mips[0].data()),
            picture.mips[0].size() / sizeof(Color)};
}

}  // namespace

BitmapLayout bgr_layout(std::uint32_t bits, bool with_alpha) {
    const auto each = static_cast<std::uint8_t>(bits == 16 ? 5 : 8);
    const auto field = [&](int place, unsigned width) {
        return BitField{static_cast<std::uint8_t>(place * each), static_cast<std::uint8_t>(width)};
    };
    return {bits,
            {field(2, each), field(1, each), field(0, each),
             field(3, with_alpha ? bits - 3 * each : 0)}};
}

std::vector<Color> unpack_palette(const BitmapLayout& layout, FileBytes stored, std::size_t count) {
    std::vector<Color> palette(count);
    unpack_row(layout, channels_of(layout), slice(stored, 0, layout.row_size(count)).data(),
               palette);
    return palette;
}

TextureContent unpack_bitmap(BitmapLayout layout, const BitmapRows& rows) {
    const FileBytes stored =
        slice(rows.bytes, 0, rows.stride * (rows.height - 1) + layout.row_size(rows.width));
    if (!layout.palette.empty()) layout.palette.resize(std::size_t{1} << layout.bits, black);
    const std::array<Channel, 4> channels = channels_of(layout);

    TextureContent picture = make_picture(PixelFormat::rgba8, rows.width, rows.height);
    const std::span<Color> colors = colors_of(picture);
    parallel_ranges(rows.height, (1U << 18U) / rows.width, [&](std::size_t top, std::size_t end) {
        for (std::size_t y = top; y < end; ++y) {
            const std::span<Color> row = colors.subspan(y * rows.width, rows.width);
            const std::size_t stored_row = rows.from_bottom ? rows.height - 1 - y : y;
            unpack_row(layout, channels, &stored[stored_row * rows.stride], row);
            if (rows.from_right) std::ranges::reverse(row);
        }
    });
    return picture;
}

void make_opaque_if_alpha_is_blank(TextureContent& picture) {
    const std::span<Color> colors = colors_of(picture);
    if (std::ranges::any_of(colors, [](const Color& color) { return color[3] != 0; })) return;
    for (Color& color : colors) color[3] = 255;
}

}  // namespace galley::pipeline::image
