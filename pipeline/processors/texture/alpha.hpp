// The steps that change an uncompressed texture's alpha, or its colour by its alpha.
#pragma once

#include <galley/pipeline/texture_processor.hpp>

#include <cstdint>

namespace galley::pipeline::texture {

/// Makes the texels of one colour transparent black.
void apply_color_key(TextureContent& texture, ColorKey key);

/// The least 8-bit alpha that passes a test against `cutoff`.
std::uint8_t least_passing_alpha(float cutoff);

/// Shifts the alpha of each smaller mip until the same share of it passes `cutoff` as of the first.
void keep_alpha_coverage(TextureContent& texture, float cutoff);

void premultiply_alpha(TextureContent& texture);

}  // namespace galley::pipeline::texture
