#pragma once

#include "processors/animation/clip_rig.hpp"

#include <span>

namespace galley::pipeline::animation {

/// `rest_box`, grown to hold the rig's cargo at every moment of a clip, between keys too.
Box bounds_through(std::span<const RigBone> rig, float duration, const Box& rest_box);

}  // namespace galley::pipeline::animation
