#pragma once

#include "processors/animation/curve_fit.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace galley::pipeline::animation {

/// A clip's bit stream. `tracks` are in order of property, then of target.
std::vector<std::byte> encode_clip(std::span<const FittedTrack> tracks, std::size_t bone_count);

}  // namespace galley::pipeline::animation
