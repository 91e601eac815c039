// Rewrites and translates SPIR-V, through SPIRV-Cross. Failures are std::runtime_error.
#pragma once

#include "processors/effect/glslang_compiler.hpp"
#include "processors/effect/shader_interface.hpp"

#include <memory>
#include <span>
#include <string>

namespace spirv_cross {
class CompilerGLSL;
}

namespace galley::pipeline {

/// One stage as glslang compiled it from its source, with each texture joined to its sampler.
class ShaderModule {
public:
    ShaderModule(Spirv spirv, const ShaderContent& source);
    ShaderModule(ShaderModule&&) noexcept;
    ~ShaderModule();

    /// For the caller to give each variable its location and each resource its index.
    [[nodiscard]] ShaderInterface& interface() { return interface_; }

    /// The stage as Vulkan GLSL, with those locations, and the names and bindings of `resources`.
    /// Compiling that gives the SPIR-V from which all languages derive, so they cannot disagree.
    [[nodiscard]] GeneratedShader link(std::span<const format::EffectResource> resources);

private:
    format::ShaderStage stage_;
    std::unique_ptr<spirv_cross::CompilerGLSL> module_;
    ShaderInterface interface_;
};

enum class GlslDialect : std::uint8_t { desktop, embedded };

/// OpenGL's code for a linked stage.
GeneratedShader translate(const Spirv& spirv, format::ShaderStage stage, GlslDialect dialect,
                          std::span<const format::EffectResource> resources);

}  // namespace galley::pipeline
