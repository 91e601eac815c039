// Writes the bits and numbers of a clip's stream.
#pragma once

#include <galley/format/clip_stream.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

namespace galley::pipeline::animation {

/// Writes into room that has been made for it. It is small enough to stay in registers.
struct BitCursor {
    /// The most bytes that one number adds, and that a write touches past them.
    static constexpr std::size_t longest_number = 9;
    static constexpr std::size_t overhang = 8;

    std::byte* at = nullptr;
    /// Fewer than eight bits, which are also stored at `at`.
    std::uint64_t pending = 0;
    unsigned pending_count = 0;

    /// `count` is at most 56.
    void bits(std::uint64_t value, unsigned count) {
        static_assert(std::endian::native == std::endian::little);
        pending |= value << pending_count;
        pending_count += count;
        std::memcpy(at, &pending, sizeof pending);
        at += pending_count / 8;
        pending >>= pending_count / 8 * 8;
        pending_count %= 8;
    }

    /// `value` fits 32 bits.
    void number(std::uint64_t value, unsigned order) {
        // 0, 1, 2, 3, 3, 4... with no branch.
        const std::uint64_t high = value >> order;
        const auto zeros = static_cast<unsigned>(
            std::bit_width((4 * high - std::min<std::uint64_t>(high, 1)) | 1U) - 1);
        const unsigned width = format::clip_stream::width_after(zeros, order);
        const std::uint64_t rest = value - format::clip_stream::least_after(zeros, order);
        if (zeros + width < 56) [[likely]] {
            bits((2 * rest + 1) << zeros, zeros + 1 + width);
        } else {
            bits(std::uint64_t{1} << zeros, zeros + 1);
            bits(rest, width);
        }
    }

    void number(std::uint32_t value, format::clip_stream::AdaptiveOrder& order) {
        number(value, order.order());
        order.learn(value);
    }
};

class BitWriter {
public:
    /// Lends `write` a cursor with room for `count` numbers.
    template <class Write>
    void numbers(std::size_t count, const Write& write) {
        const std::size_t needed = size_ + count * BitCursor::longest_number + BitCursor::overhang;
        if (needed > bytes_.size()) bytes_.resize(std::max(needed, 2 * bytes_.size()));
        BitCursor cursor{&bytes_[size_], pending_, pending_count_};
        write(cursor);
        size_ = cursor.at - bytes_.data();
        pending_ = cursor.pending;
        pending_count_ = cursor.pending_count;
    }

    void bits(std::uint64_t value, unsigned count) {
        numbers(1, [&](BitCursor& out) { out.bits(value, count); });
    }
    void number(std::uint64_t value, unsigned order) {
        numbers(1, [&](BitCursor& out) { out.number(value, order); });
    }

    void append(const BitWriter& other) {
        constexpr std::size_t step = 7;
        numbers(other.size_ / step + 1, [&](BitCursor& out) {
            for (std::size_t at = 0; at < other.size_; at += step) {
                const auto count = static_cast<unsigned>(8 * std::min(step, other.size_ - at));
                std::uint64_t word = 0;
                std::memcpy(&word, &other.bytes_[at], sizeof word);
                out.bits(word & ((std::uint64_t{1} << count) - 1), count);
            }
            out.bits(other.pending_, other.pending_count_);
        });
    }

    [[nodiscard]] std::vector<std::byte> finish() const {
        return {bytes_.data(), bytes_.data() + size_ + (pending_count_ != 0 ? 1 : 0)};
    }

private:
    std::vector<std::byte> bytes_;
    /// The whole bytes written.
    std::size_t size_ = 0;
    std::uint64_t pending_ = 0;
    unsigned pending_count_ = 0;
};

}  // namespace galley::pipeline::animation
