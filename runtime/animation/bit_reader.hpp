#pragma once

#include <galley/format/clip_stream.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace galley::detail {

/// Reads bits from the lowest of each byte. A bad code or the end of the bytes yields zeros and
/// marks the reader as failed.
class BitReader {
public:
    explicit BitReader(std::span<const std::byte> bytes) noexcept : bytes_(bytes) {}

    [[nodiscard]] bool failed() const noexcept { return position_ > size(); }
    [[nodiscard]] std::uint64_t size() const noexcept { return std::uint64_t{bytes_.size()} * 8; }

    /// `count` is at most 32.
    std::uint32_t bits(unsigned count) noexcept {
        const std::uint64_t value = peek() & ((std::uint64_t{1} << count) - 1);
        position_ += count;
        return static_cast<std::uint32_t>(value);
    }

    /// See `format::clip_stream::width_after`.
    std::uint32_t number(unsigned order) noexcept {
        const std::uint64_t word = peek();
        const auto zeros = static_cast<unsigned>(std::countr_zero(word));
        const unsigned width = format::clip_stream::width_after(zeros, order);
        if (width > 32) {
            position_ = size() + 1;
            return 0;
        }
        position_ += zeros + 1;
        const std::uint64_t rest = zeros + width < 57 ? word >> (zeros + 1) : peek();
        position_ += width;
        return static_cast<std::uint32_t>(format::clip_stream::least_after(zeros, order) +
                                          (rest & ((std::uint64_t{1} << width) - 1)));
    }

private:
    /// At least 57 bits.
    [[nodiscard]] std::uint64_t peek() const noexcept {
        const std::uint64_t first = position_ / 8;
        std::uint64_t word = 0;
        if (std::endian::native == std::endian::little && first + 8 <= bytes_.size()) [[likely]] {
            std::memcpy(&word, &bytes_[first], 8);
        } else {
            word = word_by_bytes(bytes_, first);
        }
        return word >> (position_ % 8);
    }

    [[gnu::noinline]] static std::uint64_t word_by_bytes(std::span<const std::byte> bytes,
                                                         std::uint64_t first) noexcept {
        std::uint64_t word = 0;
        for (std::uint64_t i = first; i < bytes.size() && i < first + 8; ++i) {
            word |= std::to_integer<std::uint64_t>(bytes[i]) << (8 * (i - first));
        }
        return word;
    }

    std::span<const std::byte> bytes_;
    std::uint64_t position_ = 0;
};

/// 0, -1, 1, -2... for 0, 1, 2, 3...
constexpr std::int32_t signed_of(std::uint32_t number) noexcept {
    return static_cast<std::int32_t>((number >> 1U) ^ (0 - (number & 1U)));
}

}  // namespace galley::detail
