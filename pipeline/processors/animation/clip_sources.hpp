#pragma once

#include <galley/pipeline/animation_processor.hpp>

namespace galley::pipeline::animation {

/// Adds the takes of `clip_files`, cuts `clips` out of their takes, and drops the channels of morph
/// targets that do not exist.
void gather_clips(SceneContent& scene, const AnimationSettings& settings, BuildContext& context);

}  // namespace galley::pipeline::animation
