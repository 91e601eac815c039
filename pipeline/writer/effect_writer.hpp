#pragma once

#include <galley/pipeline/cooked_writer.hpp>
#include <galley/pipeline/effect_content.hpp>

namespace galley::pipeline {

struct EffectWriter {
    static constexpr format::Kind kind = format::effect_kind;
    static constexpr std::uint32_t version = 1;
    using Content = CompiledEffectContent;

    static void write(const Content& effect, CookedWriter& file);
};

}  // namespace galley::pipeline
