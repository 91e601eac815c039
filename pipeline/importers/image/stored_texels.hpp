// The ways in which DDS and KTX2 files store texels, and their conversion to a `PixelFormat`.
#pragma once

#include "image_file.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace galley::pipeline::image {

enum class Number : std::uint8_t {
    /// Exactly as `StoredFormat::format` has it.
    native,
    /// BC4 or BC5 with signed endpoints.
    signed_blocks,
    unorm,
    float16,
    float32,
};

/// A channel's place in a little-endian texel. One of 0 bits is absent.
struct BitField {
    std::uint8_t offset = 0;
    std::uint8_t bits = 0;
};

struct StoredFormat {
    /// What it unpacks to.
    PixelFormat format = PixelFormat::rgba8;
    Number number = Number::native;
    /// These two describe texels that are not `native` and not blocks.
    std::uint8_t texel_bytes = 0;
    std::array<BitField, 4> channels{};

    [[nodiscard]] bool has_alpha() const;
    /// Stored bytes in one picture of a mip.
    [[nodiscard]] std::uint64_t image_size(const TextureDescription& shape,
                                           std::uint32_t mip) const;
};

/// Unsigned channels in any order.
constexpr StoredFormat packed_channels(std::uint8_t texel_bytes, std::array<BitField, 4> channels) {
    bool wide = false;
    for (const BitField channel : channels) wide = wide || channel.bits > 8;
    return {wide ? PixelFormat::rgba16 : PixelFormat::rgba8, Number::unorm, texel_bytes, channels};
}

/// The first `count` of red, green, blue and alpha, in that order. One channel alone is grey.
constexpr StoredFormat plain_channels(Number number, std::uint8_t count, std::uint8_t bits = 32) {
    std::array<BitField, 4> channels{};
    for (std::uint8_t i = 0; i < count; ++i)
        channels[i] = {static_cast<std::uint8_t>(i * bits), bits};
    if (count == 1) channels[1] = channels[2] = channels[0];
    StoredFormat stored = packed_channels(count * bits / 8, channels);
    stored.number = number;
    if (number != Number::unorm) stored.format = PixelFormat::rgba16f;
    return stored;
}

/// The bits of the nearest finite half float.
std::uint16_t to_half(float value);

/// `to` has room for the same texels in `stored.format`.
void unpack_texels(const StoredFormat& stored, FileBytes from, std::span<std::byte> to);

/// Refuses a cube, an array or a mip count that no device takes, and a texture past the size limit.
void check_shape(const TextureDescription& shape);

}  // namespace galley::pipeline::image
