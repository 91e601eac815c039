#include "stored_texels.hpp"

#include <galley/pipeline/parallel.hpp>

#include <fmt/core.h>
#include <glm/ext/vector_float2.hpp>
#include <glm/packing.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace galley::pipeline::image {

namespace {

static_assert(std::endian::native == std::endian::little, "texels are handled as they are stored");

/// Moves each endpoint from -1..1 to 0..1, which is how unsigned normal maps hold their values.
void make_endpoints_unsigned(std::span<std::byte> blocks) {
    const auto to_unsigned = [](int value) {
        return ((std::max(value, -127) + 127) * 255 + 127) / 254;
    };
    for (std::size_t at = 0; at < blocks.size(); at += 8) {
        const auto first = std::to_integer<std::int8_t>(blocks[at]);
        const auto second = std::to_integer<std::int8_t>(blocks[at + 1]);
        // Their order picks the block's mode, and -127 and -128 both mean -1.
        const int least = first > second ? 1 : 0;
        blocks[at] = static_cast<std::byte>(std::max(to_unsigned(first), least));
        blocks[at + 1] = static_cast<std::byte>(to_unsigned(second));
    }
}

/// The value of a channel, where `one` stands for 1 in the unpacked format.
std::uint16_t unpack_channel(Number number, BitField field, FileBytes texel, std::uint64_t one) {
    const std::size_t shift = field.offset % 8;
    const std::uint64_t largest = (std::uint64_t{1} << field.bits) - 1;
    const std::uint64_t value =
        little_endian(texel, field.offset / 8, (shift + field.bits + 7) / 8) >> shift & largest;
    if (number == Number::unorm) return (value * one + largest / 2) / largest;
    if (number == Number::float16) return value;
    return to_half(std::bit_cast<float>(static_cast<std::uint32_t>(value)));
}

void unpack_channels(const StoredFormat& stored, FileBytes from, std::span<std::byte> to) {
    const std::size_t width = info(stored.format).block_bytes / 4;
    const std::uint16_t one = stored.number == Number::unorm ? (1U << (8 * width)) - 1 : to_half(1);
    parallel_ranges(from.size() / stored.texel_bytes, 1U << 16U,
                    [&](std::size_t begin, std::size_t end) {
                        for (std::size_t index = begin; index < end; ++index) {
                            const FileBytes texel =
                                from.subspan(index * stored.texel_bytes, stored.texel_bytes);
                            for (std::size_t channel = 0; channel < 4; ++channel) {
                                const BitField field = stored.channels[channel];
                                std::uint16_t value = channel == 3 ? one : 0;
                                if (field.bits != 0)
                                    value = unpack_channel(stored.number, field, texel, one);
                                std::memcpy(&to[(index * 4 + channel) * width], &value, width);
                            }
                        }
                    });
}

}  // namespace

std::uint16_t to_half(float value) {
    constexpr float largest = 65504;
    return glm::packHalf2x16({std::isnan(value) ? 0 : std::clamp(value, -largest, largest), 0});
}

bool StoredFormat::has_alpha() const {
    using enum PixelFormat;
    if (texel_bytes != 0) return channels[3].bits != 0;
    return format != bc4 && format != bc5 && format != bc6h && format != bc6h_signed;
}

std::uint64_t StoredFormat::image_size(const TextureDescription& shape, std::uint32_t mip) const {
    if (texel_bytes == 0) return shape.image_size(mip);
    return std::uint64_t{shape.mip_width(mip)} * shape.mip_height(mip) * texel_bytes;
}

void unpack_texels(const StoredFormat& stored, FileBytes from, std::span<std::byte> to) {
    if (stored.texel_bytes != 0) {
        unpack_channels(stored, from, to);
        return;
    }
    std::memcpy(to.data(), from.data(), from.size());
    if (stored.number == Number::signed_blocks) make_endpoints_unsigned(to);
}

void check_shape(const TextureDescription& shape) {
    check_size(shape.width, shape.height);
    if (shape.mips > format::full_mip_count(shape.width, shape.height)) {
        throw ContentError(fmt::format("a {}x{} texture cannot have {} mips", shape.width,
                                       shape.height, shape.mips));
    }
    if (shape.faces != 1 && (shape.faces != format::cube_faces || shape.width != shape.height)) {
        throw ContentError("a cube map needs six square faces");
    }
    if (shape.layers > format::max_texture_layers) {
        throw ContentError(fmt::format("the texture has {} layers, and the limit is {}",
                                       shape.layers, format::max_texture_layers));
    }
    constexpr std::uint64_t max_texels = std::uint64_t{1} << 29U;
    const std::uint64_t texels = std::uint64_t{shape.width} * shape.height * shape.images();
    if (texels > max_texels) {
        throw ContentError(fmt::format("the texture has {} texels in all, and the limit is {}",
                                       texels, max_texels));
    }
}

}  // namespace galley::pipeline::image
