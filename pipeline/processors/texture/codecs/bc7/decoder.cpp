#include "../bc_decoders.hpp"
#include "../bptc_tables.hpp"
#include "modes.hpp"

#include <utility>

namespace galley::pipeline::codecs {

namespace {

/// Two for each subset.
using Endpoints = std::array<Rgba8, 6>;

Endpoints read_endpoints(BlockBits& bits, const bc7::Mode& mode) {
    const unsigned count = 2 * mode.subsets;
    const auto stored_bits = [&](unsigned c) { return c < 3 ? mode.color_bits : mode.alpha_bits; };
    Endpoints endpoints{};
    for (unsigned c = 0; c < 4; ++c) {
        for (unsigned end = 0; end < count; ++end) endpoints[end][c] = bits.read(stored_bits(c));
    }
    const unsigned parity_bits = mode.parity == bc7::Parity::none ? 0 : 1;
    unsigned parity = 0;
    for (unsigned end = 0; end < count; ++end) {
        if (mode.parity == bc7::Parity::per_endpoint || end % 2 == 0)
            parity = bits.read(parity_bits);
        for (unsigned c = 0; c < 4; ++c) {
            const unsigned width = stored_bits(c) + parity_bits;
            const unsigned high = (endpoints[end][c] << parity_bits | parity) << (8 - width);
            endpoints[end][c] = stored_bits(c) == 0 ? 255 : high | high >> width;
        }
    }
    return endpoints;
}

BlockTexels<int> read_weights(BlockBits& bits, unsigned index_bits, unsigned subsets,
                              unsigned partition) {
    BlockTexels<int> weights;
    for (unsigned texel = 0; texel < 16; ++texel) {
        const unsigned stored = index_bits - (bptc::is_anchor(subsets, partition, texel) ? 1 : 0);
        weights[texel] = bptc::weight(bits.read(stored), index_bits);
    }
    return weights;
}

}  // namespace

BlockTexels<Rgba8> decode_bc7(BlockBits bits) {
    std::size_t number = 0;
    while (number < bc7::modes.size() && bits.read(1) == 0) ++number;
    if (number == bc7::modes.size()) return {};

    const bc7::Mode& mode = bc7::modes[number];
    const unsigned partition = bits.read(mode.partition_bits);
    const unsigned rotation = bits.read(mode.rotation_bits);
    const unsigned selector = bits.read(mode.selector_bits);
    const Endpoints endpoints = read_endpoints(bits, mode);
    BlockTexels<int> color = read_weights(bits, mode.index_bits, mode.subsets, partition);
    BlockTexels<int> alpha =
        mode.second_index_bits == 0 ? color : read_weights(bits, mode.second_index_bits, 1, 0);
    if (selector != 0) std::swap(color, alpha);

    BlockTexels<Rgba8> texels;
    for (unsigned i = 0; i < 16; ++i) {
        const unsigned first = 2 * bptc::subset_of(mode.subsets, partition, i);
        for (unsigned c = 0; c < 4; ++c) {
            texels[i][c] = bptc::interpolate(endpoints[first][c], endpoints[first + 1][c],
                                             c < 3 ? color[i] : alpha[i]);
        }
        if (rotation != 0) std::swap(texels[i][rotation - 1], texels[i][3]);
    }
    return texels;
}

}  // namespace galley::pipeline::codecs
