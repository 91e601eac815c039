#pragma once

#include <array>
#include <cstdint>

namespace galley::pipeline::codecs::bc7 {

/// A further lowest bit that all the channels of an endpoint share.
enum class Parity : std::uint8_t { none, per_subset, per_endpoint };

/// The widths of a mode's fields, in their stored order.
struct Mode {
    unsigned subsets;
    unsigned partition_bits;
    /// Names a colour channel that trades places with alpha.
    unsigned rotation_bits;
    /// If set, colour takes the second indices and alpha the first.
    unsigned selector_bits;
    unsigned color_bits;
    unsigned alpha_bits;
    Parity parity;
    unsigned index_bits;
    /// Alpha's own indices.
    unsigned second_index_bits;
};

/// A block starts with as many 0 bits as its mode's number, then a 1.
inline constexpr std::array<Mode, 8> modes{{
    {3, 4, 0, 0, 4, 0, Parity::per_endpoint, 3, 0},
    {2, 6, 0, 0, 6, 0, Parity::per_subset, 3, 0},
    {3, 6, 0, 0, 5, 0, Parity::none, 2, 0},
    {2, 6, 0, 0, 7, 0, Parity::per_endpoint, 2, 0},
    {1, 0, 2, 1, 5, 6, Parity::none, 2, 3},
    {1, 0, 2, 0, 7, 8, Parity::none, 2, 2},
    {1, 0, 0, 0, 7, 7, Parity::per_endpoint, 4, 0},
    {2, 6, 0, 0, 5, 5, Parity::per_endpoint, 2, 0},
}};

}  // namespace galley::pipeline::codecs::bc7
