#include "texture_export.hpp"

#include <processors/texture/codecs/block_codecs.hpp>
#include <processors/texture/codecs/texels.hpp>

#include <fmt/core.h>
#include <spng.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <stdexcept>

namespace galley::exporting {

namespace {

namespace codecs = pipeline::codecs;
using codecs::Texel;
using format::PixelFormat;

std::vector<Texel> decode_texels(PixelFormat format, std::uint32_t width, std::uint32_t height,
                                 std::span<const std::byte> blocks) {
    const PixelFormat plain = codecs::uncompressed_form(format);
    std::vector<std::byte> decoded;
    if (plain != format) {
        decoded.resize(format::image_size(plain, width, height));
        codecs::decode_blocks(format, blocks, width, height, decoded);
        blocks = decoded;
    }
    std::vector<Texel> texels(std::size_t{width} * height);
    codecs::load_texels({plain}, blocks, texels);
    return texels;
}

void check(int status) {
    if (status != 0)
        throw std::runtime_error(fmt::format("cannot write a PNG: {}", spng_strerror(status)));
}

std::string encode_png(std::uint32_t width, std::uint32_t height, std::span<const std::byte> rgba) {
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> png(spng_ctx_new(SPNG_CTX_ENCODER),
                                                                  spng_ctx_free);
    if (!png) throw std::bad_alloc();
    spng_ihdr header{.width = width,
                     .height = height,
                     .bit_depth = 8,
                     .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    check(spng_set_ihdr(png.get(), &header));
    check(spng_set_option(png.get(), SPNG_ENCODE_TO_BUFFER, 1));
    check(spng_set_option(png.get(), SPNG_IMG_COMPRESSION_LEVEL, 1));
    check(
        spng_encode_image(png.get(), rgba.data(), rgba.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE));

    std::size_t size = 0;
    int status = 0;
    const std::unique_ptr<void, decltype(&std::free)> file(
        spng_get_png_buffer(png.get(), &size, &status), std::free);
    check(status);
    return {static_cast<const char*>(file.get()), size};
}

}  // namespace

std::vector<std::array<float, 4>> decode_image(PixelFormat format, std::uint32_t width,
                                               std::uint32_t height,
                                               std::span<const std::byte> blocks) {
    const std::vector<Texel> texels = decode_texels(format, width, height, blocks);
    std::vector<std::array<float, 4>> values(texels.size());
    std::memcpy(values.data(), texels.data(), std::span(texels).size_bytes());
    return values;
}

std::string texture_to_png(const TextureData& texture, std::uint32_t mip) {
    const format::TextureDescription& shape = texture.description;
    if (mip >= shape.mips) {
        throw std::runtime_error(
            fmt::format("there is no mip {}: the last is {}", mip, shape.mips - 1));
    }
    const std::uint32_t width = shape.mip_width(mip);
    const std::uint32_t height = shape.mip_height(mip);
    const std::uint32_t side = info(shape.format).block_side;
    std::vector<std::byte> rgba(format::image_size(PixelFormat::rgba8, width, height));
    for (std::uint32_t top = 0; top < height; top += side) {
        const auto blocks =
            texture.mips[mip].subspan(format::image_size(shape.format, width, top),
                                      format::image_size(shape.format, width, side));
        std::vector<Texel> texels =
            decode_texels(shape.format, width, std::min(side, height - top), blocks);
        if (shape.normal_map && shape.format == PixelFormat::bc5) {
            std::ranges::transform(texels, texels.begin(), codecs::with_normal_z);
        }
        codecs::store_texels(
            texels, {PixelFormat::rgba8, shape.linear_color},
            std::span(rgba).subspan(format::image_size(PixelFormat::rgba8, width, top)));
    }
    return encode_png(width, height, rgba);
}

}  // namespace galley::exporting
