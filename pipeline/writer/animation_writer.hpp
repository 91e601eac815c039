#pragma once

#include <galley/pipeline/animation_processor.hpp>
#include <galley/pipeline/cooked_writer.hpp>

namespace galley::pipeline {

/// Adds the `AnimationSection`, unless `animation` is empty.
void write_animation(const ModelAnimationContent& animation, CookedWriter& file);

}  // namespace galley::pipeline
