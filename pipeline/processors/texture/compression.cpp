#include "compression.hpp"

#include "picture.hpp"

#include <galley/pipeline/parallel.hpp>

#include <algorithm>
#include <vector>

namespace galley::pipeline::texture {

namespace {

/// Some rows of blocks, and the texels that they cover.
struct Strip {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::span<std::byte> texels;
    std::span<std::byte> blocks;
};

std::vector<Strip> cut_into_strips(TextureContent& plain, TextureContent& compressed) {
    const TextureDescription& shape = compressed.description;
    const std::uint32_t side = info(shape.format).block_side;
    std::vector<Strip> strips;
    for (std::uint32_t mip = 0; mip < shape.mips; ++mip) {
        const std::uint32_t width = shape.mip_width(mip);
        const std::uint32_t rows = range_count(texels_per_task, width * side) * side;
        const auto part = [&](TextureContent& texture, std::uint32_t index, std::uint32_t top,
                              std::uint32_t height) {
            const PixelFormat pixels = texture.description.format;
            return texture.image(mip, index)
                .subspan(format::image_size(pixels, width, top),
                         format::image_size(pixels, width, height));
        };
        for (std::uint32_t index = 0; index < shape.images(); ++index) {
            for (std::uint32_t top = 0; top < shape.mip_height(mip); top += rows) {
                const std::uint32_t height = std::min(rows, shape.mip_height(mip) - top);
                strips.push_back({width, height, part(plain, index, top, height),
                                  part(compressed, index, top, height)});
            }
        }
    }
    return strips;
}

void for_each_strip(TextureContent& plain, TextureContent& compressed,
                    const std::function<void(const Strip&)>& visit) {
    const std::vector<Strip> strips = cut_into_strips(plain, compressed);
    const TextureDescription& shape = plain.description;
    const bool small = std::size_t{shape.width} * shape.height * shape.images() < texels_per_task;
    parallel_ranges(strips.size(), small ? strips.size() : 1,
                    [&](std::size_t first, std::size_t end) {
                        for (std::size_t index = first; index < end; ++index) visit(strips[index]);
                    });
}

TextureContent blank_like(const TextureContent& texture, PixelFormat format) {
    TextureDescription shape = texture.description;
    shape.format = format;
    return TextureContent(shape);
}

}  // namespace

TextureContent compress(TextureContent texture, PixelFormat format,
                        const codecs::EncodeOptions& options) {
    if (format == texture.description.format) return texture;
    TextureContent compressed = blank_like(texture, format);
    for_each_strip(texture, compressed, [&](const Strip& strip) {
        codecs::encode_blocks(format, options, {strip.texels, strip.width, strip.height},
                              strip.blocks);
    });
    return compressed;
}

TextureContent decompress(TextureContent texture) {
    const PixelFormat format = texture.description.format;
    if (format == codecs::uncompressed_form(format)) return texture;
    TextureContent plain = blank_like(texture, codecs::uncompressed_form(format));
    for_each_strip(plain, texture, [&](const Strip& strip) {
        codecs::decode_blocks(format, strip.blocks, strip.width, strip.height, strip.texels);
    });
    return plain;
}

}  // namespace galley::pipeline::texture
