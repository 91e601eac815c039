#pragma once

#include "processors/effect/shader_interface.hpp"

#include <galley/pipeline/effect_content.hpp>

#include <spirv_cross.hpp>

namespace galley::pipeline {

/// Describes a module whose samplers have been combined, and gives its uniform blocks the std140
/// layout. Throws std::runtime_error for what an effect cannot have.
ShaderInterface reflect(spirv_cross::Compiler& module, ShaderLanguage language);

}  // namespace galley::pipeline
