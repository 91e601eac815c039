// The encoders that take one block at a time.
#pragma once

#include "block.hpp"

namespace galley::pipeline::codecs {

void encode_bc1(const BlockTexels<Rgba8>& texels, std::uint8_t least_visible_alpha,
                std::span<std::byte> block);
void encode_bc3(const BlockTexels<Rgba8>& texels, std::span<std::byte> block);
/// Takes red.
void encode_bc4(const BlockTexels<Rgba8>& texels, std::span<std::byte> block);
void encode_bc5(const BlockTexels<Rgba8>& texels, std::span<std::byte> block);
/// Negative values become 0.
void encode_bc6h(const BlockTexels<RgbaHalf>& texels, std::span<std::byte> block);

}  // namespace galley::pipeline::codecs
