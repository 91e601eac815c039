#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace galley::pipeline::codecs::bc6h {

struct Mode {
    /// The block's first 2 bits if they are below 2, else its first 5.
    unsigned code;
    unsigned subsets;
    unsigned endpoint_bits;
    /// Of the endpoints after the first. If fewer than `endpoint_bits`, they are signed
    /// differences.
    std::array<unsigned, 3> other_bits;
    /// The endpoints' bits in stored order: `g1:04` is bits 0 to 4 of the green of endpoint 1.
    std::string_view layout;

    [[nodiscard]] constexpr bool has_differences() const { return other_bits[0] != endpoint_bits; }
};

// clang-format off
inline constexpr std::array<Mode, 14> modes{{
    {0, 2, 10, {5, 5, 5}, "g2:44 b2:44 b3:44 r0:09 g0:09 b0:09 r1:04 g3:44 g2:03 g1:04 b3:00 g3:03 "
                          "b1:04 b3:11 b2:03 r2:04 b3:22 r3:04 b3:33"},
    {1, 2, 7, {6, 6, 6}, "g2:55 g3:45 r0:06 b3:01 b2:44 g0:06 b2:55 b3:22 g2:44 b0:06 b3:33 b3:54 "
                         "r1:05 g2:03 g1:05 g3:03 b1:05 b2:03 r2:05 r3:05"},
    {2, 2, 11, {5, 4, 4}, "r0:09 g0:09 b0:09 r1:04 r0:aa g2:03 g1:03 g0:aa b3:00 g3:03 b1:03 b0:aa "
                          "b3:11 b2:03 r2:04 b3:22 r3:04 b3:33"},
    {6, 2, 11, {4, 5, 4}, "r0:09 g0:09 b0:09 r1:03 r0:aa g3:44 g2:03 g1:04 g0:aa g3:03 b1:03 b0:aa "
                          "b3:11 b2:03 r2:03 b3:00 b3:22 r3:03 g2:44 b3:33"},
    {10, 2, 11, {4, 4, 5}, "r0:09 g0:09 b0:09 r1:03 r0:aa b2:44 g2:03 g1:03 g0:aa b3:00 g3:03 b1:04 "
                           "b0:aa b2:03 r2:03 b3:12 r3:03 b3:43"},
    {14, 2, 9, {5, 5, 5}, "r0:08 b2:44 g0:08 g2:44 b0:08 b3:44 r1:04 g3:44 g2:03 g1:04 b3:00 g3:03 "
                          "b1:04 b3:11 b2:03 r2:04 b3:22 r3:04 b3:33"},
    {18, 2, 8, {6, 5, 5}, "r0:07 g3:44 b2:44 g0:07 b3:22 g2:44 b0:07 b3:34 r1:05 g2:03 g1:04 b3:00 "
                          "g3:03 b1:04 b3:11 b2:03 r2:05 r3:05"},
    {22, 2, 8, {5, 6, 5}, "r0:07 b3:00 b2:44 g0:07 g2:54 b0:07 g3:55 b3:44 r1:04 g3:44 g2:03 g1:05 "
                          "g3:03 b1:04 b3:11 b2:03 r2:04 b3:22 r3:04 b3:33"},
    {26, 2, 8, {5, 5, 6}, "r0:07 b3:11 b2:44 g0:07 b2:55 g2:44 b0:07 b3:54 r1:04 g3:44 g2:03 g1:04 "
                          "b3:00 g3:03 b1:05 b2:03 r2:04 b3:22 r3:04 b3:33"},
    {30, 2, 6, {6, 6, 6}, "r0:05 g3:44 b3:01 b2:44 g0:05 g2:55 b2:55 b3:22 g2:44 b0:05 g3:55 b3:33 "
                          "b3:54 r1:05 g2:03 g1:05 g3:03 b1:05 b2:03 r2:05 r3:05"},
    {15, 1, 16, {4, 4, 4}, "r0:09 g0:09 b0:09 r1:03 r0:fa g1:03 g0:fa b1:03 b0:fa"},
    {11, 1, 12, {8, 8, 8}, "r0:09 g0:09 b0:09 r1:07 r0:ba g1:07 g0:ba b1:07 b0:ba"},
    {7, 1, 11, {9, 9, 9}, "r0:09 g0:09 b0:09 r1:08 r0:aa g1:08 g0:aa b1:08 b0:aa"},
    {3, 1, 10, {10, 10, 10}, "r0:09 g0:09 b0:09 r1:09 g1:09 b1:09"},
}};
// clang-format on

/// The modes from here on have one subset, and run from the most precise to the widest in range.
inline constexpr std::size_t first_whole_mode = 10;

/// Calls `visit(endpoint, channel, bit)` for each endpoint bit in stored order.
template <class Visit>
void for_each_endpoint_bit(const Mode& mode, Visit visit) {
    const auto digit = [](char hex) { return hex <= '9' ? hex - '0' : hex - 'a' + 10; };
    for (std::size_t at = 0; at < mode.layout.size(); at += 6) {
        const std::string_view run = mode.layout.substr(at, 5);
        const std::size_t channel = std::string_view("rgb").find(run[0]);
        const int last = digit(run[4]);
        for (int bit = digit(run[3]);; bit += bit < last ? 1 : -1) {
            visit(digit(run[1]), channel, bit);
            if (bit == last) break;
        }
    }
}

/// A non-negative endpoint of `bits` bits, on the 16-bit scale that is interpolated.
constexpr int widen(int value, unsigned bits) {
    if (bits >= 15 || value == 0) return value;
    if (value == (1 << bits) - 1) return 0xffff;
    return ((value << 16) + 0x8000) >> bits;
}

}  // namespace galley::pipeline::codecs::bc6h
