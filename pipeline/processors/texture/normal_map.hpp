#pragma once

#include <galley/pipeline/texture_content.hpp>

namespace galley::pipeline::texture {

/// Gives vectors to an uncompressed image that stands for a normal map without holding them: a
/// grey one is a height map, and one with no blue holds only X and Y. Leaves any other as it is.
void complete_normals(TextureContent& texture);

}  // namespace galley::pipeline::texture
