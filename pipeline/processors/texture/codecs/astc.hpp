// ASTC's LDR profile, through astcenc.
#pragma once

#include "block_codecs.hpp"

namespace galley::pipeline::codecs {

std::string_view astcenc_version();

void encode_astc(std::uint32_t block_side, const EncodeOptions& options, const Rows& rows,
                 std::span<std::byte> blocks);

void decode_astc(std::uint32_t block_side, std::span<const std::byte> blocks, std::uint32_t width,
                 std::uint32_t height, std::span<std::byte> texels);

}  // namespace galley::pipeline::codecs
