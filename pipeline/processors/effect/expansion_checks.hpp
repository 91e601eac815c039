// Bounds on what a small shader can grow to inside the compilers, which cannot be interrupted.
// Each throws a ContentError.
#pragma once

#include "processors/effect/shader_sources.hpp"

#include <cstdint>
#include <span>
#include <string_view>

namespace galley::pipeline {

/// Works out how far macros would expand, without expanding them. `preamble` and `sources` are all
/// that the compiler has read of one shader so far. A macro counts as its longest definition.
void check_macro_growth(std::string_view preamble, std::span<const ShaderSource* const> sources);

/// Bounds how deep the compilers can recurse, whatever the macros and includes came to.
void check_expanded_size(std::string_view preprocessed, const ShaderSource& source);

/// The optimiser inlines every call, and SPIRV-Cross walks a function again for each.
void check_inlined_size(std::span<const std::uint32_t> spirv, const ShaderSource& source);

}  // namespace galley::pipeline
