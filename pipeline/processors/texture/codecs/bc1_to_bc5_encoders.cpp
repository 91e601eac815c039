#include "bc_decoders.hpp"
#include "bc_encoders.hpp"

#define STB_DXT_IMPLEMENTATION
#define STB_DXT_STATIC
#include <stb/stb_dxt.h>

#include <functional>
#include <utility>

namespace galley::pipeline::codecs {

namespace {

unsigned char* chars_of(std::span<std::byte> block) {
    return reinterpret_cast<unsigned char*>(block.data());
}

void encode_colors(BlockTexels<Rgba8> texels, std::span<std::byte> block) {
    // stb only knows a block of one colour, which it encodes best, if its alpha is constant.
    for (Rgba8& texel : texels) texel[3] = 255;
    stb_compress_dxt_block(chars_of(block), reinterpret_cast<const unsigned char*>(&texels), 0,
                           STB_DXT_HIGHQUAL);
}

void encode_channel(const BlockTexels<Rgba8>& texels, std::size_t channel,
                    std::span<std::byte> block) {
    BlockTexels<std::uint8_t> values;
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = texels[i][channel];
    stb_compress_bc4_block(chars_of(block), values.data());
}

unsigned nearest(std::span<const Rgba8> palette, const Rgba8& texel) {
    const auto distance = [&](const Rgba8& color) {
        int sum = 0;
        for (std::size_t c = 0; c < 3; ++c) sum += (color[c] - texel[c]) * (color[c] - texel[c]);
        return sum;
    };
    return std::ranges::min_element(palette, {}, distance) - palette.begin();
}

}  // namespace

void encode_bc1(const BlockTexels<Rgba8>& texels, std::uint8_t least_visible_alpha,
                std::span<std::byte> block) {
    const auto is_visible = [&](const Rgba8& texel) { return texel[3] >= least_visible_alpha; };
    if (std::ranges::all_of(texels, is_visible)) return encode_colors(texels, block);

    // stb has no transparent texels. It finds endpoints for the others, and the indices are ours.
    BlockTexels<Rgba8> filled = texels;
    if (const auto* visible = std::ranges::find_if(texels, is_visible); visible != texels.end()) {
        std::ranges::replace_if(filled, std::not_fn(is_visible), *visible);
    }
    encode_colors(filled, block);
    BlockBits opaque(block);
    std::uint32_t first = opaque.read(16);
    std::uint32_t second = opaque.read(16);
    if (first > second) std::swap(first, second);

    const std::array<Rgba8, 4> palette = bc1_palette(first, second, false);
    constexpr unsigned transparent = 3;
    BlockBits bits;
    bits.write(first, 16);
    bits.write(second, 16);
    for (const Rgba8& texel : texels) {
        bits.write(is_visible(texel) ? nearest(std::span(palette).first(3), texel) : transparent,
                   2);
    }
    bits.store(block);
}

void encode_bc3(const BlockTexels<Rgba8>& texels, std::span<std::byte> block) {
    encode_channel(texels, 3, block.first(8));
    encode_colors(texels, block.last(8));
}

void encode_bc4(const BlockTexels<Rgba8>& texels, std::span<std::byte> block) {
    encode_channel(texels, 0, block);
}

void encode_bc5(const BlockTexels<Rgba8>& texels, std::span<std::byte> block) {
    encode_channel(texels, 0, block.first(8));
    encode_channel(texels, 1, block.last(8));
}

}  // namespace galley::pipeline::codecs
