#include "bc_decoders.hpp"

namespace galley::pipeline::codecs {

namespace {

using Channel = BlockTexels<std::uint8_t>;

/// `step` of `steps` of the way from `first` to `second`.
std::uint8_t blend(unsigned first, unsigned second, unsigned step, unsigned steps) {
    return (first * (steps - step) + second * step + steps / 2) / steps;
}

Rgba8 from_565(std::uint32_t color) {
    const auto widen = [&](unsigned shift, unsigned bits) {
        const unsigned value = color >> shift & ((1U << bits) - 1);
        return static_cast<std::uint8_t>(value << (8 - bits) | value >> (2 * bits - 8));
    };
    return {widen(11, 5), widen(5, 6), widen(0, 5), 255};
}

BlockTexels<Rgba8> read_colors(BlockBits& bits, bool always_four) {
    const std::uint32_t first = bits.read(16);
    const std::array<Rgba8, 4> palette = bc1_palette(first, bits.read(16), always_four);
    BlockTexels<Rgba8> texels;
    for (Rgba8& texel : texels) texel = palette[bits.read(2)];
    return texels;
}

Channel read_channel(BlockBits& bits) {
    std::array<std::uint8_t, 8> palette{0, 0, 0, 0, 0, 0, 0, 255};
    palette[0] = bits.read(8);
    palette[1] = bits.read(8);
    const unsigned steps = palette[0] > palette[1] ? 7 : 5;
    for (unsigned step = 1; step < steps; ++step) {
        palette[step + 1] = blend(palette[0], palette[1], step, steps);
    }
    Channel values;
    for (std::uint8_t& value : values) value = palette[bits.read(3)];
    return values;
}

BlockTexels<Rgba8> read_colors_under(const Channel& alpha, BlockBits& bits) {
    BlockTexels<Rgba8> texels = read_colors(bits, true);
    for (std::size_t i = 0; i < texels.size(); ++i) texels[i][3] = alpha[i];
    return texels;
}

BlockTexels<Rgba8> join(const Channel& red, const Channel& green, const Channel& blue) {
    BlockTexels<Rgba8> texels;
    for (std::size_t i = 0; i < texels.size(); ++i) texels[i] = {red[i], green[i], blue[i], 255};
    return texels;
}

}  // namespace

std::array<Rgba8, 4> bc1_palette(std::uint32_t first, std::uint32_t second, bool always_four) {
    std::array<Rgba8, 4> palette{from_565(first), from_565(second)};
    const unsigned steps = always_four || first > second ? 3 : 2;
    for (unsigned step = 1; step < steps; ++step) {
        for (std::size_t c = 0; c < 4; ++c) {
            palette[step + 1][c] = blend(palette[0][c], palette[1][c], step, steps);
        }
    }
    return palette;
}

BlockTexels<Rgba8> decode_bc1(BlockBits bits) { return read_colors(bits, false); }

BlockTexels<Rgba8> decode_bc2(BlockBits bits) {
    Channel alpha;
    for (std::uint8_t& value : alpha) value = bits.read(4) * 17;
    return read_colors_under(alpha, bits);
}

BlockTexels<Rgba8> decode_bc3(BlockBits bits) {
    return read_colors_under(read_channel(bits), bits);
}

BlockTexels<Rgba8> decode_bc4(BlockBits bits) {
    const Channel grey = read_channel(bits);
    return join(grey, grey, grey);
}

BlockTexels<Rgba8> decode_bc5(BlockBits bits) {
    const Channel red = read_channel(bits);
    return join(red, read_channel(bits), {});
}

}  // namespace galley::pipeline::codecs
