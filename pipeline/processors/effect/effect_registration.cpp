#include "processors/effect/effect_registration.hpp"

#include "built_in_includes.hpp"
#include "processors/effect/glslang_compiler.hpp"
#include "writer/effect_writer.hpp"

#include <galley/pipeline/effect_importer.hpp>
#include <galley/pipeline/effect_processor.hpp>
#include <galley/pipeline/registry.hpp>

#include <fmt/core.h>
#include <spirv_cross_c.h>

namespace galley::pipeline {

void add_effects(Registry& registry) {
    registry.add_importer<EffectImporter>();
    registry.add_processor<EffectProcessor>();
    registry.add_writer<EffectWriter>();
    registry.add_library({"glslang", glslang_version()});
    registry.add_library(
        {"SPIRV-Cross", fmt::format("{}.{}.{}", SPVC_C_API_VERSION_MAJOR, SPVC_C_API_VERSION_MINOR,
                                    SPVC_C_API_VERSION_PATCH)});
    registry.add_library({"galley's shader includes", std::string(built_in_includes_hash)});
}

}  // namespace galley::pipeline
