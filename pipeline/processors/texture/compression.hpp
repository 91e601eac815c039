// Block compression of whole textures, on all threads.
#pragma once

#include "codecs/block_codecs.hpp"

#include <galley/pipeline/texture_content.hpp>

namespace galley::pipeline::texture {

/// `texture` is in the uncompressed form of `format`.
TextureContent compress(TextureContent texture, PixelFormat format,
                        const codecs::EncodeOptions& options);

/// Returns an uncompressed texture as it is.
TextureContent decompress(TextureContent texture);

}  // namespace galley::pipeline::texture
