#include "processors/effect/shader_module.hpp"

#include "processors/effect/shader_reflection.hpp"

#include <fmt/core.h>
#include <spirv_glsl.hpp>

#include <algorithm>

namespace galley::pipeline {

namespace {

using format::ShaderStage;
using spirv_cross::CompilerGLSL;

class CombiningCompiler final : public CompilerGLSL {
public:
    explicit CombiningCompiler(Spirv spirv) : CompilerGLSL(std::move(spirv)) {
        // A texture that is only fetched from has no sampler to be combined with.
        const auto stand_in = build_dummy_sampler_for_combined_images();
        build_combined_image_samplers();
        // Vulkan GLSL then fetches by the image's name, which `place_resource` sees to.
        dummy_sampler_id = 0;
        const auto pairs = combined_image_samplers;
        const auto spare = std::ranges::remove_if(combined_image_samplers, [&](const auto& pair) {
            const auto has_image = [&](const auto& other) {
                return other.image_id == pair.image_id;
            };
            return pair.sampler_id == stand_in && std::ranges::count_if(pairs, has_image) > 1;
        });
        combined_image_samplers.resize(combined_image_samplers.size() - spare.size());
    }
};

void place_variable(CompilerGLSL& module, const StageVariable& variable, bool is_varying) {
    module.set_decoration(variable.id, spv::DecorationLocation, *variable.location);
    module.unset_decoration(variable.id, spv::DecorationComponent);
    const spirv_cross::SPIRType& type = module.get_type_from_variable(variable.id);
    for (std::uint32_t member = 0; member < type.member_types.size(); ++member) {
        module.unset_member_decoration(type.self, member, spv::DecorationLocation);
    }
    // GLSL 330 and ES 300 match varyings by name alone.
    module.set_name(variable.id,
                    is_varying ? fmt::format("varying_{}", *variable.location) : variable.name);
    for (const auto& [decoration, is_set] :
         {std::pair(spv::DecorationFlat, variable.interpolation.flat),
          std::pair(spv::DecorationNoPerspective, variable.interpolation.no_perspective),
          std::pair(spv::DecorationCentroid, variable.interpolation.centroid)}) {
        module.unset_decoration(variable.id, decoration);
        if (is_set && is_varying) module.set_decoration(variable.id, decoration);
    }
}

void place_resource(CompilerGLSL& module, SpirvId id, const format::EffectResource& resource) {
    module.set_name(id, std::string(resource.glsl_name));
    for (const auto& pair : module.get_combined_image_samplers()) {
        if (pair.combined_id == id) module.set_name(pair.image_id, std::string(resource.glsl_name));
    }
    // A block whose type has no name takes its variable's, which holds where two share a type.
    if (resource.shape == format::ImageShape::none)
        module.set_name(module.get_type_from_variable(id).self, "");
    if (resource.kind == format::ResourceKind::push_constants) return;
    module.set_decoration(id, spv::DecorationDescriptorSet, 0);
    module.set_decoration(id, spv::DecorationBinding, resource.binding);
}

}  // namespace

ShaderModule::ShaderModule(Spirv spirv, const ShaderContent& source)
    : stage_(source.stage), module_(std::make_unique<CombiningCompiler>(std::move(spirv))) {
    interface_ = reflect(*module_, source.language);
}

ShaderModule::ShaderModule(ShaderModule&&) noexcept = default;
ShaderModule::~ShaderModule() = default;

GeneratedShader ShaderModule::link(std::span<const format::EffectResource> resources) {
    for (const StageVariable& input : interface_.inputs) {
        place_variable(*module_, input, stage_ == ShaderStage::fragment);
    }
    for (const StageVariable& output : interface_.outputs) {
        place_variable(*module_, output, stage_ == ShaderStage::vertex);
    }
    for (const StageResource& resource : interface_.resources) {
        place_resource(*module_, resource.id, resources[resource.index]);
    }
    CompilerGLSL::Options options;
    options.version = 460;
    options.vulkan_semantics = true;
    module_->set_common_options(options);
    return {stage_, module_->compile()};
}

GeneratedShader translate(const Spirv& spirv, ShaderStage stage, GlslDialect dialect,
                          std::span<const format::EffectResource> resources) {
    CompilerGLSL module(spirv);
    for (const auto id : module.get_active_interface_variables()) {
        if (!module.has_decoration(id, spv::DecorationBinding)) continue;
        const std::uint32_t binding = module.get_decoration(id, spv::DecorationBinding);
        module.set_decoration(id, spv::DecorationBinding, resources[binding].unit);
    }
    const bool computes = stage == ShaderStage::compute;
    CompilerGLSL::Options options;
    options.es = dialect == GlslDialect::embedded;
    options.version = options.es ? (computes ? 310 : 300) : (computes ? 430 : 330);
    options.enable_420pack_extension = false;
    options.emit_push_constant_as_uniform_buffer = true;
    options.force_flattened_io_blocks = true;
    options.vertex.support_nonzero_base_instance = false;
    options.fragment.default_float_precision = CompilerGLSL::Options::Highp;
    options.fragment.default_int_precision = CompilerGLSL::Options::Highp;
    module.set_common_options(options);
    return {stage, module.compile()};
}

}  // namespace galley::pipeline
