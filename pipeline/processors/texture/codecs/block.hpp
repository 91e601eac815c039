// One 4x4 block: its texels, and its bits.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace galley::pipeline::codecs {

using Rgba8 = std::array<std::uint8_t, 4>;
/// The bits of four half floats.
using RgbaHalf = std::array<std::uint16_t, 4>;

/// Row by row.
template <class Color>
using BlockTexels = std::array<Color, 16>;

/// Uncompressed rows from the top, with no padding.
struct Rows {
    std::span<const std::byte> bytes;
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    [[nodiscard]] std::uint32_t blocks_across() const { return (width + 3) / 4; }
    [[nodiscard]] std::size_t block_count() const {
        return std::size_t{blocks_across()} * ((height + 3) / 4);
    }

    /// Where the block overhangs the picture, the edge is repeated.
    template <class Color>
    [[nodiscard]] BlockTexels<Color> block(std::size_t index) const {
        const std::size_t left = index % blocks_across() * 4;
        const std::size_t top = index / blocks_across() * 4;
        BlockTexels<Color> texels;
        for (std::size_t y = 0; y < 4; ++y) {
            const std::size_t row = std::min<std::size_t>(top + y, height - 1) * width;
            if (left + 4 <= width) {
                std::memcpy(&texels[y * 4], &bytes[(row + left) * sizeof(Color)],
                            4 * sizeof(Color));
                continue;
            }
            for (std::size_t x = 0; x < 4; ++x) {
                const std::size_t at = row + std::min<std::size_t>(left + x, width - 1);
                std::memcpy(&texels[y * 4 + x], &bytes[at * sizeof(Color)], sizeof(Color));
            }
        }
        return texels;
    }
};

/// Reads or writes the fields of a block in order, from its lowest bit.
class BlockBits {
public:
    BlockBits() = default;
    explicit BlockBits(std::span<const std::byte> block) {
        std::memcpy(&bits_, block.data(), block.size());
    }

    /// `count` is below 32.
    std::uint32_t read(unsigned count) {
        const auto value = static_cast<std::uint32_t>(bits_) & ((1U << count) - 1);
        bits_ >>= count;
        return value;
    }

    void write(std::uint32_t value, unsigned count) {
        bits_ |= Bits{value & ((1U << count) - 1)} << written_;
        written_ += count;
    }

    void store(std::span<std::byte> block) const {
        std::memcpy(block.data(), &bits_, block.size());
    }

private:
    using Bits = __uint128_t;

    Bits bits_ = 0;
    unsigned written_ = 0;
};

}  // namespace galley::pipeline::codecs
