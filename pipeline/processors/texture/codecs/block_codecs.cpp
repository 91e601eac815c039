#include "block_codecs.hpp"

#include "astc.hpp"
#include "bc7/encoder.hpp"
#include "bc_decoders.hpp"
#include "bc_encoders.hpp"

#include <stdexcept>
#include <string>

namespace galley::pipeline::codecs {

namespace {

template <class Color, class Encode>
void encode_each(const Rows& rows, std::span<std::byte> blocks, Encode encode) {
    const std::size_t size = blocks.size() / rows.block_count();
    for (std::size_t index = 0; index < rows.block_count(); ++index) {
        encode(rows.block<Color>(index), blocks.subspan(index * size, size));
    }
}

template <class Color>
void decode_each(BlockTexels<Color> (*decode)(BlockBits), std::size_t block_bytes,
                 std::span<const std::byte> blocks, std::size_t width, std::size_t height,
                 std::span<std::byte> texels) {
    for (std::size_t top = 0; top < height; top += 4) {
        for (std::size_t left = 0; left < width; left += 4) {
            const BlockTexels<Color> block = decode(BlockBits(blocks.first(block_bytes)));
            blocks = blocks.subspan(block_bytes);
            for (std::size_t y = top; y < std::min(top + 4, height); ++y) {
                std::memcpy(&texels[(y * width + left) * sizeof(Color)], &block[(y - top) * 4],
                            std::min<std::size_t>(4, width - left) * sizeof(Color));
            }
        }
    }
}

}  // namespace

void encode_blocks(PixelFormat format, const EncodeOptions& options, const Rows& rows,
                   std::span<std::byte> blocks) {
    using enum PixelFormat;
    if (info(format).family == format::FormatFamily::astc) {
        return encode_astc(info(format).block_side, options, rows, blocks);
    }
    switch (format) {
        case bc1:
            return encode_each<Rgba8>(rows, blocks, [&](const auto& texels, auto block) {
                encode_bc1(texels, options.least_visible_alpha, block);
            });
        case bc3: return encode_each<Rgba8>(rows, blocks, encode_bc3);
        case bc4: return encode_each<Rgba8>(rows, blocks, encode_bc4);
        case bc5: return encode_each<Rgba8>(rows, blocks, encode_bc5);
        case bc7:
            bc7::encode(rows, options.best, blocks);
            if (options.least_visible_alpha != 0) bc7::restore_cutouts(rows, blocks);
            return;
        case bc6h: return encode_each<RgbaHalf>(rows, blocks, encode_bc6h);
        default:
            throw std::invalid_argument("galley cannot encode " + std::string(info(format).name));
    }
}

void decode_blocks(PixelFormat format, std::span<const std::byte> blocks, std::uint32_t width,
                   std::uint32_t height, std::span<std::byte> texels) {
    using enum PixelFormat;
    const auto with = [&](auto decode) {
        decode_each(decode, info(format).block_bytes, blocks, width, height, texels);
    };
    switch (format) {
        case bc1: return with(decode_bc1);
        case bc2: return with(decode_bc2);
        case bc3: return with(decode_bc3);
        case bc4: return with(decode_bc4);
        case bc5: return with(decode_bc5);
        case bc6h: return with(decode_bc6h);
        case bc6h_signed: return with(decode_bc6h_signed);
        case bc7: return with(decode_bc7);
        default: return decode_astc(info(format).block_side, blocks, width, height, texels);
    }
}

}  // namespace galley::pipeline::codecs
