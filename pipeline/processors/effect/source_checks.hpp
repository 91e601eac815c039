// Faults in a shader's text that glslang would crash on or pass over. Each throws a ContentError.
#pragma once

#include "processors/effect/shader_sources.hpp"

namespace galley::pipeline {

/// The text with its comments, and its directives if asked, turned to spaces.
std::string bare_code(std::string text, bool blank_directives);

/// glslang follows a statement's brackets and operators by recursion, with no limit of its own.
void check_complexity(const ShaderSource& source);

/// glslang drops the value of a global such as `float gain = 2;`, which would then be 0.
void check_hlsl_initializers(const ShaderSource& source);

}  // namespace galley::pipeline
