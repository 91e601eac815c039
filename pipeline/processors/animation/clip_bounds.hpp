#pragma once

#include "processors/animation/clip_rig.hpp"

#include <span>

namespace galley::pipeline::animation {

/// Around the rig's cargo at a few moments of a clip.
Box glimpse_bounds(std::span<const RigBone> rig, float duration);

/// Holds the rig's cargo at every moment of a clip, between keys too. `known` is a box that the
/// model is known to need: the larger it is, the less has to be looked at closely.
Box bounds_through(std::span<const RigBone> rig, float duration, const Box& known);

}  // namespace galley::pipeline::animation
