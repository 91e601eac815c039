#pragma once

#include "image_file.hpp"

#include <optional>

namespace galley::pipeline::image {

/// Decodes the pixel data of the usual kind of PNG: not interlaced, with 1 to 4 `channels` of 8
/// bits. It takes well under half of spng's time, and decoding is most of a texture's cook.
/// Returns nothing if the zlib `stream` is anything but exactly such rows.
std::optional<TextureContent> decode_png_rows(FileBytes stream, std::uint32_t width,
                                              std::uint32_t height, std::size_t channels);

}  // namespace galley::pipeline::image
