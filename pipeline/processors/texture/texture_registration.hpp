#pragma once

#include <galley/pipeline/registry.hpp>

namespace galley::pipeline {

/// Adds all that cooks an image, and the versions of the libraries that shape its bytes.
void add_textures(Registry& registry);

}  // namespace galley::pipeline
