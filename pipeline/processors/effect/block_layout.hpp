#pragma once

#include "processors/effect/shader_interface.hpp"

#include <galley/pipeline/effect_content.hpp>

#include <spirv_cross.hpp>

namespace galley::pipeline {

/// Throws for a type that is not made of 32-bit numbers.
format::ScalarType scalar_type_of(const spirv_cross::SPIRType& type);

/// The length of the outermost array. Throws unless the source fixes it.
std::uint32_t array_length(const spirv_cross::SPIRType& type);

/// Throws once types nest deeper than galley follows.
void check_type_depth(int depth);

/// Lays a uniform block out by the std140 rules, which are all that GLSL 330 and ES 300 know.
/// HLSL packs tighter. Throws if the block is too large.
void impose_std140(spirv_cross::Compiler& module, spirv_cross::TypeID block);

/// Structures and arrays of them are flattened.
std::vector<NamedParameter> parameters_of(const spirv_cross::Compiler& module,
                                          spirv_cross::TypeID block, ShaderLanguage language);

}  // namespace galley::pipeline
