#pragma once

#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/effect_content.hpp>

#include <array>
#include <cstdint>
#include <string_view>

namespace galley::pipeline {

/// Reads a `.effect` file. See docs/effects.md.
struct EffectImporter {
    static constexpr std::string_view name = "effect";
    static constexpr std::string_view help = "Techniques and passes over GLSL or HLSL, in TOML";
    static constexpr std::uint32_t version = 1;
    static constexpr std::array<std::string_view, 1> extensions{".effect"};
    static constexpr std::string_view default_processor = "effect";
    using Settings = NoSettings;

    static EffectContent import(const SourceFile& file, const Settings& settings,
                                BuildContext& context);
};

}  // namespace galley::pipeline
