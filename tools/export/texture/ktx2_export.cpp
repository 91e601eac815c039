#include "append.hpp"
#include "texture_export.hpp"

#include <importers/image/gpu_format_codes.hpp>
#include <importers/image/ktx2_layout.hpp>

#include <algorithm>
#include <bit>

namespace galley::exporting {

namespace {

namespace ktx2 = pipeline::image::ktx2;
using format::PixelFormat;
using format::TextureDescription;

/// One channel's entry in the data format descriptor.
struct Sample {
    std::uint16_t bit_offset = 0;
    std::uint8_t last_bit = 0;
    std::uint8_t channel_and_flags = 0;
    std::array<std::uint8_t, 4> position{};
    std::uint32_t lower = 0;
    std::uint32_t upper = 0;
};

constexpr std::uint8_t alpha_channel = 15;
constexpr std::uint8_t linear_flag = 0x10;
constexpr std::uint8_t signed_flag = 0x40;
constexpr std::uint8_t float_flag = 0x80;

/// How the Khronos Data Format Specification describes a format. Its channels share a block
/// equally.
struct ColorModel {
    std::uint8_t number = 0;
    std::vector<std::uint8_t> channels;
    std::uint8_t flags = 0;
};

ColorModel color_model(PixelFormat format) {
    using enum PixelFormat;
    switch (format) {
        case rgba8:
        case rgba16: return {1, {0, 1, 2, alpha_channel}};
        case rgba16f:
        case rgba32f: return {1, {0, 1, 2, alpha_channel}, float_flag | signed_flag};
        case bc1: return {128, {1}};
        case bc2: return {129, {alpha_channel, 0}};
        case bc3: return {130, {alpha_channel, 0}};
        case bc4: return {131, {0}};
        case bc5: return {132, {0, 1}};
        case bc6h: return {133, {0}, float_flag};
        case bc6h_signed: return {133, {0}, float_flag | signed_flag};
        case bc7: return {134, {0}};
        default: return {162, {0}};
    }
}

std::string describe(const TextureDescription& shape) {
    const format::PixelFormatInfo& pixels = info(shape.format);
    const ColorModel model = color_model(shape.format);
    constexpr std::uint8_t bt709 = 1;
    constexpr std::uint8_t linear_transfer = 1;
    constexpr std::uint8_t srgb_transfer = 2;
    ktx2::Descriptor descriptor;
    descriptor.total_size = sizeof descriptor + model.channels.size() * sizeof(Sample);
    descriptor.block_size = descriptor.total_size - sizeof descriptor.total_size;
    descriptor.color_model = model.number;
    descriptor.primaries = bt709;
    descriptor.transfer = shape.srgb ? srgb_transfer : linear_transfer;
    descriptor.flags = shape.premultiplied ? ktx2::premultiplied_flag : 0;
    descriptor.block_sides[0] = descriptor.block_sides[1] = pixels.block_side - 1;
    descriptor.plane_bytes[0] = pixels.block_bytes;

    std::string bytes;
    append_struct(bytes, descriptor);
    const std::uint32_t bits = pixels.block_bytes * 8 / model.channels.size();
    Sample sample;
    sample.last_bit = bits - 1;
    sample.upper = bits < 32 ? (1U << bits) - 1 : ~0U;
    if ((model.flags & float_flag) != 0) sample.upper = std::bit_cast<std::uint32_t>(1.0F);
    if ((model.flags & signed_flag) != 0) sample.lower = std::bit_cast<std::uint32_t>(-1.0F);
    for (const std::uint8_t channel : model.channels) {
        sample.channel_and_flags =
            channel | model.flags | (shape.srgb && channel == alpha_channel ? linear_flag : 0);
        append_struct(bytes, sample);
        sample.bit_offset += bits;
    }
    return bytes;
}

}  // namespace

std::string texture_to_ktx2(const TextureData& texture) {
    const TextureDescription& shape = texture.description;
    const format::PixelFormatInfo& pixels = info(shape.format);
    const std::string descriptor = describe(shape);

    ktx2::Header header;
    std::ranges::copy(ktx2::signature, header.identifier.begin());
    header.vulkan_format = pipeline::image::codes_of(shape.format).vulkan.choose(shape.srgb);
    header.type_size = pixels.block_side == 1 ? pixels.block_bytes / 4 : 1;
    header.width = shape.width;
    header.height = shape.height;
    header.layers = shape.layers > 1 ? shape.layers : 0;
    header.faces = shape.faces;
    header.levels = shape.mips;
    header.descriptor_offset = sizeof header + shape.mips * sizeof(ktx2::Level);
    header.descriptor_size = descriptor.size();

    // The smallest mip comes first, and each starts at a multiple of the block's size.
    const std::uint64_t blocks_before =
        (header.descriptor_offset + descriptor.size() + pixels.block_bytes - 1) /
        pixels.block_bytes;
    std::uint64_t offset = blocks_before * pixels.block_bytes;
    std::vector<ktx2::Level> levels(shape.mips);
    for (std::uint32_t mip = shape.mips; mip-- > 0; offset += shape.mip_size(mip)) {
        levels[mip] = {offset, shape.mip_size(mip), shape.mip_size(mip)};
    }

    std::string file;
    file.reserve(offset);
    append_struct(file, header);
    append_all(file, std::span(levels));
    file += descriptor;
    file.resize(levels.back().offset);
    for (std::uint32_t mip = shape.mips; mip-- > 0;) append_all(file, texture.mips[mip]);
    return file;
}

}  // namespace galley::exporting
