// A function of time, as FBX animates one number. Times are in the file's ticks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace galley::pipeline::fbx {

/// How a curve gets from a key to the next.
enum class Segment : std::uint8_t { hold, hold_next, linear, cubic };

/// One handle of a Bezier segment.
struct Tangent {
    /// Per tick.
    double slope = 0;
    /// How much of the segment's time the handle reaches over.
    double weight = 1.0 / 3;
};

struct Key {
    double time = 0;
    double value = 0;
    Segment segment = Segment::linear;
    Tangent in;
    Tangent out;
};

/// What a curve does before its first key or after its last.
struct Extrapolation {
    enum class Mode : std::uint8_t { hold, slope, repeat, mirror, accumulate };
    Mode mode = Mode::hold;
    /// How often the keys repeat before the curve holds; negative for ever.
    double count = -1;
};

/// Which value to take at a time where a curve jumps.
enum class Side : std::uint8_t { before, after };

struct Curve {
    /// Never descending in time.
    std::vector<Key> keys;
    Extrapolation pre;
    Extrapolation post;

    /// There must be a key.
    [[nodiscard]] double value(double time, Side side) const;

    /// Whether it has one value at all times.
    [[nodiscard]] bool is_flat() const;

    /// False if its value is the same on both sides of every time.
    [[nodiscard]] bool can_jump() const;

    /// Appends the times between `start` and `stop` at which a key falls, repeats included.
    /// Gives up, and returns false, once `times` is longer than `limit`.
    bool add_key_times(double start, double stop, std::vector<double>& times,
                       std::size_t limit) const;
};

}  // namespace galley::pipeline::fbx
