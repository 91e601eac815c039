#pragma once

#include <galley/pipeline/array.hpp>

#include <cstdint>
#include <span>

namespace galley::pipeline {

/// Returns the distinct values of `indices`, ascending, and replaces each index by its place among
/// them. The time follows the number of indices, however far apart they are.
Array<std::uint32_t> renumber_used(std::span<std::uint32_t> indices);

}  // namespace galley::pipeline
