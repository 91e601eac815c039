#include "bc6h_modes.hpp"
#include "bc_decoders.hpp"
#include "bptc_tables.hpp"

#include <cstdlib>

namespace galley::pipeline::codecs {

namespace {

using HalfEndpoints = std::array<std::array<int, 3>, 4>;

constexpr std::uint16_t half_one = 0x3c00;

int extend_sign(int value, unsigned bits) {
    const int sign = 1 << (bits - 1);
    return (value ^ sign) - sign;
}

int widen_signed(int value, unsigned bits) {
    if (bits == 16 || value == 0) return value;
    const int size = std::abs(value);
    const int wide = size >= (1 << (bits - 1)) - 1 ? 0x7fff : ((size << 15) + 0x4000) >> (bits - 1);
    return value < 0 ? -wide : wide;
}

HalfEndpoints read_endpoints(BlockBits& bits, const bc6h::Mode& mode, bool is_signed) {
    HalfEndpoints stored{};
    bc6h::for_each_endpoint_bit(mode, [&](int end, std::size_t channel, int bit) {
        stored[end][channel] |= static_cast<int>(bits.read(1)) << bit;
    });
    const unsigned width = mode.endpoint_bits;
    HalfEndpoints endpoints{};
    for (unsigned end = 0; end < 2 * mode.subsets; ++end) {
        for (std::size_t c = 0; c < 3; ++c) {
            int value = stored[end][c];
            if (end != 0 && mode.has_differences()) {
                value =
                    (stored[0][c] + extend_sign(value, mode.other_bits[c])) & ((1 << width) - 1);
            }
            endpoints[end][c] = is_signed ? widen_signed(extend_sign(value, width), width)
                                          : bc6h::widen(value, width);
        }
    }
    return endpoints;
}

std::uint16_t to_half(int value, bool is_signed) {
    if (!is_signed) return value * 31 >> 6;
    return (value < 0 ? 0x8000 : 0) | std::abs(value) * 31 >> 5;
}

BlockTexels<RgbaHalf> decode(BlockBits bits, bool is_signed) {
    BlockTexels<RgbaHalf> texels;
    texels.fill({0, 0, 0, half_one});
    unsigned code = bits.read(2);
    if (code >= 2) code |= bits.read(3) << 2U;
    const auto* mode = std::ranges::find(bc6h::modes, code, &bc6h::Mode::code);
    if (mode == bc6h::modes.end()) return texels;

    const HalfEndpoints endpoints = read_endpoints(bits, *mode, is_signed);
    const unsigned partition = bits.read(mode->subsets == 2 ? 5 : 0);
    const unsigned index_bits = mode->subsets == 2 ? 3 : 4;
    for (unsigned i = 0; i < 16; ++i) {
        const unsigned stored = index_bits - (bptc::is_anchor(mode->subsets, partition, i) ? 1 : 0);
        const int weight = bptc::weight(bits.read(stored), index_bits);
        const unsigned first = 2 * bptc::subset_of(mode->subsets, partition, i);
        for (std::size_t c = 0; c < 3; ++c) {
            const int value =
                bptc::interpolate(endpoints[first][c], endpoints[first + 1][c], weight);
            texels[i][c] = to_half(value, is_signed);
        }
    }
    return texels;
}

}  // namespace

BlockTexels<RgbaHalf> decode_bc6h(BlockBits bits) { return decode(bits, false); }
BlockTexels<RgbaHalf> decode_bc6h_signed(BlockBits bits) { return decode(bits, true); }

}  // namespace galley::pipeline::codecs
