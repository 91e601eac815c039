// Faults in a shader's text that glslang would crash on or pass over. Checks throw ContentError.
#pragma once

#include "processors/effect/shader_sources.hpp"

#include <span>
#include <string_view>

namespace galley::pipeline {

bool is_word_character(unsigned char c);
bool has_word(std::string_view code, std::string_view word);

/// The text with its comments, and its directives if asked, turned to spaces.
std::string bare_code(std::string text, bool blank_directives);

/// glslang follows a statement's brackets and operators by recursion, with no limit of its own.
void check_complexity(const ShaderSource& source);

/// glslang drops the value of a global such as `float gain = 2;`, which would then be 0.
/// `sources` are the files that `preprocessed` came from, the shader's own first.
void check_hlsl_initializers(const std::string& preprocessed,
                             std::span<const ShaderSource* const> sources);

}  // namespace galley::pipeline
