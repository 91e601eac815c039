// All that galley asks of glslang. Safe to call from any thread.
#pragma once

#include "processors/effect/shader_sources.hpp"

#include <galley/pipeline/effect_content.hpp>

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace galley::pipeline {

using Spirv = std::vector<std::uint32_t>;

/// The block that gathers the uniforms which a source declares outside any.
inline constexpr const char* global_block_name = "Globals";

struct CompiledShader {
    /// Its bindings and locations are only those that the source states.
    Spirv spirv;
    std::vector<ContentError> warnings;
};

/// Throws a ContentError with the file and line of the first fault.
CompiledShader compile_shader(const ShaderContent& shader, const Defines& defines,
                              ShaderSources& sources);

struct GeneratedShader {
    format::ShaderStage stage;
    std::string code;
};

/// Compiles Vulkan GLSL that galley wrote. Throws std::runtime_error.
Spirv compile_generated(const GeneratedShader& shader);

/// Throws std::runtime_error unless the OpenGL shaders compile and link at their stated version.
void check_generated(std::span<const GeneratedShader> shaders);

std::string glslang_version();

}  // namespace galley::pipeline
