// Quantises one curve and drops the keys that it can do without.
#pragma once

#include "processors/animation/curve.hpp"

#include <array>
#include <cstdint>
#include <vector>

namespace galley::pipeline::animation {

/// The components of a track's values, or of its tangents, as multiples of one step.
struct Columns {
    int step_code = 0;
    int count = 0;
    /// Which components keep their value at rest and so store nothing.
    std::array<bool, 4> at_rest{};
    std::vector<std::array<std::int32_t, 4>> keys;
};

struct FittedTrack {
    TrackProperty property = TrackProperty::translation;
    /// A bone, or a place among the model's morph weights.
    std::uint32_t target = 0;
    Interpolation interpolation = Interpolation::linear;
    /// Empty if the track stays at rest.
    std::vector<float> times;
    /// The values; for a cubic then the in-tangents, and what the out-tangents add to them.
    std::vector<Columns> parts;
    /// The farthest that it is from its source, at any time.
    float error = 0;
};

/// Distances are between `Value`s. The error is within `tolerance` wherever floats are that fine.
FittedTrack fit_curve(const Curve& curve, Value rest, float tolerance);

/// As `fit_curve`, with one key for the curve's first value.
FittedTrack fit_constant(const Curve& curve, Value rest, float tolerance);

}  // namespace galley::pipeline::animation
