#pragma once

#include <galley/pipeline/array.hpp>

#include <cstdint>
#include <span>

namespace galley::pipeline {

/// One chunk of `Codec::triangles`. It is smallest when the vertices that no earlier triangle uses
/// count up from `first_new`. Triangles keep their order and winding, but may start at another
/// corner.
Bytes encode_triangles(std::span<const std::uint32_t> indices, std::uint32_t first_new);

}  // namespace galley::pipeline
