// The part of the BC7 encoder that is compiled for each instruction set.
#pragma once

#include "../block.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace galley::pipeline::codecs::bc7 {

/// A block, and the best encoding of it so far.
struct Candidate {
    BlockTexels<Rgba8> texels;
    std::array<std::uint32_t, 4> words;
    /// The sum of squares over all channels.
    float error;
};

/// A family of modes to try.
enum class Search : std::uint8_t {
    /// Mode 6.
    one_line,
    /// Modes 4 and 5.
    lone_channel,
    /// Those, where the lone channel is alpha.
    lone_alpha,
    /// Modes 1 and 3, or 7 with alpha.
    two_subsets,
    /// Modes 0 and 2, which have no alpha.
    three_subsets,
};

inline constexpr std::size_t max_tries = 4;

struct Effort {
    /// How many partitions are encoded. For `lone_channel`, more than 1 tries each channel.
    std::size_t tries = 1;
    /// Each further round fits lines to the indices that the last one chose.
    int rounds = 1;
    /// Also tries the partitions, the modes and the indices that seldom win.
    bool thorough = false;
};

struct SearchOptions {
    Search search = Search::one_line;
    /// Every texel of every block has an alpha of 255, and keeps it.
    bool opaque = false;
    Effort effort;
};

struct SimdTarget {
    std::string_view name;
    /// Replaces each block's encoding where the search finds one with less error.
    void (*improve)(const SearchOptions& options, std::span<Candidate* const> blocks);
};

/// Those that this CPU runs, from the fastest. All give the same bytes.
std::span<const SimdTarget> simd_targets();

}  // namespace galley::pipeline::codecs::bc7
