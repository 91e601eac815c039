#pragma once

#include "picture.hpp"

#include <cstdint>

namespace galley::pipeline::texture {

/// How texels are averaged.
enum class Blend : std::uint8_t {
    /// Each channel alone.
    plain,
    /// Colour counts by its opacity, so that hidden colour tints nothing.
    by_alpha,
    /// As directions, which come out with unit length.
    normals,
};

/// Fills `to` from `from`, at any size and in any uncompressed format, in linear light. Shrinking
/// averages the area that each texel covers; growing interpolates. They may be one picture.
void resample(const Picture& from, const Picture& to, Blend blend);

}  // namespace galley::pipeline::texture
