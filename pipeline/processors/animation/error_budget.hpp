// Shares out the error that a clip may put on a vertex among the tracks that move it.
#pragma once

#include "processors/animation/clip_rig.hpp"
#include "processors/animation/curve_fit.hpp"

#include <span>
#include <vector>

namespace galley::pipeline::animation {

/// One track for each of `curves`, which `rig` was made from. Their `target` is left unset.
std::vector<FittedTrack> fit_clip(const SceneContent& scene, const ModelShape& shape,
                                  std::span<const Curve> curves, std::span<const RigBone> rig);

}  // namespace galley::pipeline::animation
