// Unpacks a clip's bit stream into tracks.
#pragma once

#include <galley/animation.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace galley::detail {

/// What a stream says that it holds.
struct ClipTotals {
    std::uint32_t times = 0;
    std::uint32_t tracks = 0;
    std::uint32_t held = 0;
    /// The times and values of all keys.
    std::uint32_t floats = 0;
};

/// None if the stream is too short for what it says.
std::optional<ClipTotals> read_totals(std::span<const std::byte> stream) noexcept;

/// Room for one clip, each as long as its totals say.
struct ClipStorage {
    std::span<Track> tracks;
    std::span<std::uint32_t> held;
    std::span<float> floats;
    /// Scratch.
    std::span<float> times;
    /// Scratch, twice as long as `times`.
    std::span<std::uint32_t> gaps;
};

/// Fills `storage` with tracks that are safe to sample into a pose of `model`, or returns false.
bool read_clip(std::span<const std::byte> stream, const ModelAnimation& model,
               const ClipStorage& storage) noexcept;

}  // namespace galley::detail
