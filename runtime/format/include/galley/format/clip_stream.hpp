// The arithmetic that the writer and the reader of a clip's bit stream must agree on. The stream is
// laid out in docs/animation.md.
#pragma once

#include <galley/format/animation.hpp>
#include <galley/format/lanes.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace galley::format {

/// Floats in one value of a property.
constexpr std::uint32_t width_of(TrackProperty property) noexcept {
    if (property == TrackProperty::rotation) return 4;
    return property == TrackProperty::morph_weight ? 1 : 3;
}

/// Values in one key.
constexpr std::uint32_t values_per_key(Interpolation interpolation) noexcept {
    return interpolation == Interpolation::cubic ? 3 : 1;
}

/// The last of `times`, which never descend, that is not after `time`; or the first. No branch
/// depends on the times, so searches in several tracks overlap.
constexpr std::size_t last_not_after(std::span<const float> times, float time) noexcept {
    std::size_t key = 0;
    for (std::size_t count = times.size(); count > 1; count -= count / 2) {
        key = times[key + count / 2] <= time ? key + count / 2 : key;
    }
    return key;
}

namespace clip_stream {

/// A number of order k is z zeros, a one, and `width_after(z, k)` bits to add to `least_after(z,
/// k)`. So small numbers take a Rice code, and large ones an exponential Golomb code.
constexpr unsigned width_after(unsigned zeros, unsigned order) noexcept {
    return order + std::max(zeros, 2U) - 2;
}
constexpr std::uint64_t least_after(unsigned zeros, unsigned order) noexcept {
    return (std::min(zeros, 1U) + ((std::uint64_t{1} << zeros) >> 2U)) << order;
}

/// The orders of a stream's fields.
inline constexpr unsigned count_order = 3;
inline constexpr unsigned total_order = 7;
inline constexpr unsigned rate_order = 4;
inline constexpr unsigned step_order = 2;
inline constexpr unsigned first_value_order = 8;
inline constexpr unsigned size_order = 1;

inline constexpr std::uint32_t max_times = 1U << 26U;

/// In the order of their codes, which grow longer.
inline constexpr std::array interpolations{Interpolation::linear, Interpolation::step,
                                           Interpolation::cubic};

/// How one component of a track goes from key to key.
enum class Series : std::uint8_t {
    /// It keeps its value at rest, exactly.
    at_rest,
    /// Each key is coded against the one before.
    level,
    /// Against the line through the two before.
    sloped,
    /// Against that line, bent as the three before are.
    curved,
};

/// Guesses each key of a component from those before. Gaps are in places among the clip's times.
class Predictor {
public:
    explicit constexpr Predictor(std::int32_t first) noexcept : last_(first) {}

    /// Modulo 2^32.
    [[nodiscard]] constexpr std::uint32_t guess(Series series, std::uint32_t gap) const noexcept {
        const std::int64_t rate = (series >= Series::sloped ? slope_ : 0) +
                                  (series == Series::curved ? bend_ - (bend_ >> 2) : 0);
        return static_cast<std::uint32_t>(last_ + ((rate * std::min(gap, reach_) + 8) >> 4));
    }

    constexpr void learn(std::int32_t value, std::uint32_t gap) noexcept {
        // The division does not have to wait for the value.
        const std::int64_t slope = ((value - last_) * ((1U << 20U) / std::max(gap, 1U))) >> 16;
        bend_ = reach_ == 0 ? 0 : slope - slope_;
        slope_ = slope;
        last_ = value;
        reach_ = std::min(2 * gap, 4096U);
    }

private:
    std::int64_t last_;
    /// In sixteenths for each place.
    std::int64_t slope_ = 0;
    std::int64_t bend_ = 0;
    /// A slope is followed for this many places at most.
    std::uint32_t reach_ = 0;
};

/// Picks each number's order from the sizes of those before it.
class AdaptiveOrder {
public:
    explicit constexpr AdaptiveOrder(unsigned first) noexcept : mean_(std::uint64_t{8} << first) {}

    [[nodiscard]] constexpr unsigned order() const noexcept {
        return static_cast<unsigned>(std::bit_width(mean_ | 8U)) - 4;
    }
    constexpr void learn(std::uint32_t number) noexcept {
        mean_ = (mean_ + std::uint64_t{number} * 8) / 2;
    }

private:
    std::uint64_t mean_;
};

/// The order of the gaps between a track's keys, as places among the clip's times.
constexpr unsigned gap_order(std::uint32_t time_count, std::uint32_t key_count) noexcept {
    return static_cast<unsigned>(std::bit_width(time_count / key_count / 3));
}

/// The bits of the float that is nearest to a frame's time.
constexpr std::uint32_t frame_time_bits(std::uint32_t frame, std::uint32_t rate) noexcept {
    return std::bit_cast<std::uint32_t>(static_cast<float>(static_cast<double>(frame) / rate));
}

/// Steps come four to an octave, and each fourth is a power of two. No key can overflow a float.
inline constexpr int min_step_code = -480;
inline constexpr int max_step_code = 240;
inline constexpr int first_step_code = -48;

constexpr float step_of(int code) noexcept {
    return std::bit_cast<float>(static_cast<std::uint32_t>(code + 4 * 127) << 21U);
}

/// Whether a track's keys are turns from the rest rotation, of three components, and not values.
constexpr bool holds_turns(TrackProperty property, Interpolation interpolation) noexcept {
    return property == TrackProperty::rotation && interpolation != Interpolation::cubic;
}

/// `rest`, which is a unit quaternion, after a turn of `axis * tan(angle / 4)` in its own frame.
inline lanes::Lanes turned(lanes::Lanes rest, lanes::Lanes turn) noexcept {
    const float twice = 2 / (1 + lanes::dot(turn, turn));
    const lanes::Lanes axis = turn * twice;
    return rest * (twice - 1) + axis * rest[3] + lanes::cross(rest, axis) -
           lanes::Lanes{0, 0, 0, lanes::dot(rest, axis)};
}

}  // namespace clip_stream
}  // namespace galley::format
