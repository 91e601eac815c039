// Shares out the error that a clip may put on a vertex among the tracks that move it.
#pragma once

#include "processors/animation/clip_rig.hpp"
#include "processors/animation/curve_fit.hpp"

#include <span>
#include <vector>

namespace galley::pipeline::animation {

/// No vertex is farther than this part of the model's size from where the source's keys put it.
/// The rest of the promised 1/2000 is for the rounding of positions, weights and morph deltas.
inline constexpr float clip_error = 1.0F / 2500;

/// One track for each of `curves`, which `rig` was made from. Their `target` is left unset.
std::vector<FittedTrack> fit_clip(const SceneContent& scene, const ModelShape& shape,
                                  std::span<const Curve> curves, std::span<const RigBone> rig);

}  // namespace galley::pipeline::animation
