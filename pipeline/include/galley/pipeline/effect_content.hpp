// An effect as its source describes it, and once compiled.
#pragma once

#include <galley/format/effect.hpp>
#include <galley/pipeline/content_error.hpp>
#include <galley/pipeline/file_reference.hpp>
#include <galley/pipeline/opaque_data.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace galley::pipeline {

enum class ShaderLanguage : std::uint8_t { glsl, hlsl };

/// Each macro's replacement text.
using Defines = std::map<std::string, std::string, std::less<>>;

struct ShaderContent {
    format::ShaderStage stage = format::ShaderStage::vertex;
    FileReference file;
    ShaderLanguage language = ShaderLanguage::glsl;
    std::string entry = "main";
    /// Where the effect names the file.
    ContentIdentity identity;
};

struct PermutationContent {
    std::string name;
    /// Laid over the pass's.
    Defines defines;
};

struct PassContent {
    std::string name;
    /// A vertex and a fragment shader, in that order, or one compute shader.
    std::vector<ShaderContent> shaders;
    format::RenderState state;
    Defines defines;
    std::vector<PermutationContent> permutations;
    /// The vertex inputs that a mesh may lack.
    std::vector<std::string> optional_inputs;
    ContentIdentity identity;
};

struct TechniqueContent {
    std::string name;
    std::vector<PassContent> passes;
};

struct EffectContent {
    std::vector<TechniqueContent> techniques;
    /// The values that parameters start with.
    OpaqueData parameters;
};

struct CompiledEffectContent {
    /// Points into `storage`. The writer fills in its defaults.
    format::EffectSection section;
    std::shared_ptr<const void> storage;
    OpaqueData defaults;
    /// Whether a program reads a position or UV without the functions of `galley/vertex`.
    bool needs_plain_vertices = false;

    /// Throws a ContentError at `where` unless the effect has each parameter and its value fits.
    /// `effect_name` serves the message.
    void check_parameters(const OpaqueData& parameters, std::string_view effect_name,
                          const ContentIdentity& where) const;
};

}  // namespace galley::pipeline
