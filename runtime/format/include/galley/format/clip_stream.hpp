// The arithmetic that the writer and the reader of a clip's bit stream must agree on. The stream is
// laid out in docs/animation.md. Nothing here calls a function whose rounding varies by machine.
#pragma once

#include <galley/format/animation.hpp>
#include <galley/format/spatial.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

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

/// sin(t * angle) / sin(angle) for an angle up to 90 degrees, as a series in its cosine: the share
/// of one end in a spherical interpolation. `Floats` is a float, or several side by side.
template <class Floats>
constexpr Floats slerp_share(Floats t, float cosine) noexcept {
    Floats term = t;
    Floats sum = t;
    const auto add_term = [&](float i) {
        term *= (t * t - i * i) * ((cosine - 1) * (1 / (i * (2 * i + 1))));
        sum += term;
    };
    add_term(1);
    add_term(2);
    add_term(3);
    if (cosine < 0.95F) {
        const int terms = cosine < 0.7F ? 18 : 7;
        for (int i = 4; i <= terms; ++i) add_term(static_cast<float>(i));
    }
    return sum;
}

namespace clip_stream {

/// The orders of the exponential Golomb codes of a stream's fields.
inline constexpr unsigned total_order = 6;
inline constexpr unsigned rate_order = 5;
inline constexpr unsigned key_count_order = 3;
inline constexpr unsigned step_order = 2;
inline constexpr unsigned first_value_order = 7;
inline constexpr unsigned size_order = 2;

inline constexpr std::uint32_t max_times = 1U << 26U;

/// In the order of their codes, which grow longer.
inline constexpr std::array interpolations{Interpolation::linear, Interpolation::step,
                                           Interpolation::cubic};

/// How one component of a track goes from key to key.
enum class Series : std::uint8_t {
    /// It keeps its value at rest, exactly.
    at_rest,
    constant,
    /// Each key is coded against the one before.
    level,
    /// Each key is coded against the line through the two before.
    sloped,
};

/// Picks each number's order from the sizes of those before it.
class AdaptiveOrder {
public:
    explicit constexpr AdaptiveOrder(unsigned first) noexcept : mean_(std::uint64_t{8} << first) {}

    [[nodiscard]] constexpr unsigned order() const noexcept {
        return static_cast<unsigned>(std::bit_width(mean_ >> 4U));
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

/// Where a `sloped` series is expected, `gap` places on from `last`, which was `last_gap` on from
/// `before`.
constexpr std::int64_t extrapolate(std::int64_t before, std::int64_t last, std::uint32_t last_gap,
                                   std::uint32_t gap) noexcept {
    if (gap >= last_gap) return 2 * last - before;
    return last + (last - before) * gap / last_gap;
}

/// The bits of the float that is nearest to a frame's time.
constexpr std::uint32_t frame_time_bits(std::uint32_t frame, std::uint32_t rate) noexcept {
    return std::bit_cast<std::uint32_t>(static_cast<float>(static_cast<double>(frame) / rate));
}

/// Steps come four to an octave, and each fourth is a power of two.
inline constexpr int min_step_code = -480;
inline constexpr int max_step_code = 480;
inline constexpr int first_step_code = -48;

constexpr float step_of(int code) noexcept {
    return std::bit_cast<float>(static_cast<std::uint32_t>(code + 4 * 127) << 21U);
}

/// Whether a track's keys are turns from the rest rotation, of three components, and not values.
constexpr bool holds_turns(TrackProperty property, Interpolation interpolation) noexcept {
    return property == TrackProperty::rotation && interpolation != Interpolation::cubic;
}

/// `rest`, which is a unit quaternion, after a turn of `axis * tan(angle / 4)` in its own frame.
constexpr Quaternion turned(const Quaternion& rest, const Vector3& turn) noexcept {
    const float twice = 2 / (1 + turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2]);
    const float x = turn[0] * twice;
    const float y = turn[1] * twice;
    const float z = turn[2] * twice;
    const float w = twice - 1;
    return {rest[3] * x + rest[0] * w + rest[1] * z - rest[2] * y,
            rest[3] * y + rest[1] * w + rest[2] * x - rest[0] * z,
            rest[3] * z + rest[2] * w + rest[0] * y - rest[1] * x,
            rest[3] * w - rest[0] * x - rest[1] * y - rest[2] * z};
}

/// No rotation, if `q` is too near zero to name one.
inline Quaternion unit(const Quaternion& q) noexcept {
    const float length = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (!std::isnormal(length)) return {0, 0, 0, 1};
    return {q[0] / length, q[1] / length, q[2] / length, q[3] / length};
}

}  // namespace clip_stream
}  // namespace galley::format
