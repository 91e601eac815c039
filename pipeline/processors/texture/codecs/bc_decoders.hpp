// Each takes one block, and any bits are valid.
#pragma once

#include "block.hpp"

namespace galley::pipeline::codecs {

BlockTexels<Rgba8> decode_bc1(BlockBits bits);
BlockTexels<Rgba8> decode_bc2(BlockBits bits);
BlockTexels<Rgba8> decode_bc3(BlockBits bits);
/// As grey.
BlockTexels<Rgba8> decode_bc4(BlockBits bits);
BlockTexels<Rgba8> decode_bc5(BlockBits bits);
BlockTexels<RgbaHalf> decode_bc6h(BlockBits bits);
BlockTexels<RgbaHalf> decode_bc6h_signed(BlockBits bits);
BlockTexels<Rgba8> decode_bc7(BlockBits bits);

/// The four colours that the indices of a BC1 block choose from. BC2 and BC3 are `always_four`.
std::array<Rgba8, 4> bc1_palette(std::uint32_t first, std::uint32_t second, bool always_four);

}  // namespace galley::pipeline::codecs
