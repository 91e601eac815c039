#pragma once

#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/effect_content.hpp>

#include <cstdint>
#include <string_view>

namespace galley::pipeline {

/// The languages to cook. A shader that one of them cannot express is an error.
struct EffectSettings {
    bool spirv = true;
    bool glsl = true;
    bool glsl_es = true;

    void declare(SettingList& list);
};

struct EffectProcessor {
    static constexpr std::string_view name = "effect";
    static constexpr std::string_view help = "Compiles shaders for Vulkan, OpenGL and OpenGL ES";
    static constexpr std::uint32_t version = 1;
    using Input = EffectContent;
    using Settings = EffectSettings;

    static CompiledEffectContent process(Input effect, const Settings& settings,
                                         BuildContext& context);
};

}  // namespace galley::pipeline
