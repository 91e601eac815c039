#include "processors/effect/shader_reflection.hpp"

#include "processors/effect/block_layout.hpp"
#include "processors/effect/glslang_compiler.hpp"

#include <galley/pipeline/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace galley::pipeline {

namespace {

using format::ResourceKind;
using spirv_cross::Compiler;
using spirv_cross::Resource;
using spirv_cross::SPIRType;
using Resources = spirv_cross::SmallVector<Resource>;

constexpr std::uint64_t max_locations = 64;

std::uint32_t location_count(const Compiler& module, const SPIRType& type, int depth) {
    check_type_depth(depth);
    std::uint64_t count = 0;
    if (!type.array.empty()) {
        count = std::uint64_t{array_length(type)} *
                location_count(module, module.get_type(type.parent_type), depth + 1);
    } else if (type.basetype == SPIRType::Struct) {
        for (const auto member : type.member_types) {
            count += location_count(module, module.get_type(member), depth + 1);
        }
    } else {
        count = type.columns;
    }
    if (count > max_locations) {
        throw std::runtime_error(
            fmt::format("an input or output takes over {} locations", max_locations));
    }
    return static_cast<std::uint32_t>(count);
}

std::string semantic_of(const Compiler& module, SpirvId id) {
    std::string semantic =
        ascii_lower(module.get_decoration_string(id, spv::DecorationHlslSemanticGOOGLE));
    if (!semantic.empty() && (semantic.back() < '0' || semantic.back() > '9')) semantic += '0';
    return semantic;
}

StageVariable to_variable(const Compiler& module, const Resource& resource) {
    const SPIRType& type = module.get_type(resource.base_type_id);
    const SPIRType& whole = module.get_type(module.get_type(resource.type_id).parent_type);
    const auto has = [&](spv::Decoration decoration) {
        return module.has_decoration(resource.id, decoration);
    };
    const bool is_struct = type.basetype == SPIRType::Struct;
    // An HLSL structure's members arrive as `input.member`.
    StageVariable variable{
        .id = resource.id,
        .name = resource.name.substr(resource.name.rfind('.') + 1),
        .semantic = semantic_of(module, resource.id),
        .type = {is_struct ? format::ScalarType::float32 : scalar_type_of(type), type.vecsize,
                 location_count(module, whole, 0), is_struct || !whole.array.empty()},
        .interpolation = {has(spv::DecorationFlat), has(spv::DecorationNoPerspective),
                          has(spv::DecorationCentroid)}};
    if (has(spv::DecorationLocation))
        variable.location = module.get_decoration(resource.id, spv::DecorationLocation);
    return variable;
}

/// Sorted by name, since SPIR-V has them in the order of their first use.
std::vector<StageVariable> to_variables(const Compiler& module, const Resources& resources) {
    std::vector<StageVariable> variables;
    variables.reserve(resources.size());
    for (const Resource& resource : resources) variables.push_back(to_variable(module, resource));
    std::ranges::sort(variables, {},
                      [](const StageVariable& of) { return std::tie(of.name, of.id); });
    return variables;
}

format::ImageShape shape_of(const SPIRType::ImageType& image, const std::string& name) {
    using enum format::ImageShape;
    if (!image.ms && image.dim == spv::Dim2D) return image.arrayed ? plane_array : plane;
    if (!image.arrayed && image.dim == spv::DimCube) return cube;
    if (image.dim == spv::Dim3D) return volume;
    throw std::runtime_error(fmt::format(
        "the texture `{}` must be 2D, a 2D array, a cube or 3D, with one sample", name));
}

ResourceDeclaration declare_image(const Compiler& module, const Resource& resource,
                                  ResourceKind kind) {
    const SPIRType& type = module.get_type(resource.type_id);
    ResourceDeclaration image{.name = resource.name, .kind = kind};
    for (const auto& pair : module.get_combined_image_samplers()) {
        if (pair.combined_id != resource.id) continue;
        image.name = module.get_name(pair.image_id);
        image.variant = module.get_name(pair.sampler_id);
    }
    image.shape = shape_of(type.image, image.name);
    if (type.array.size() > 1) {
        throw std::runtime_error(fmt::format("the texture `{}` is an array of arrays", image.name));
    }
    image.count = type.array.empty() ? 1 : array_length(type);
    image.variant += fmt::format(
        "/{}/{}", static_cast<int>(module.get_type(type.image.type).basetype), type.image.depth);
    return image;
}

ResourceDeclaration declare_block(Compiler& module, const Resource& resource, ResourceKind kind,
                                  ShaderLanguage language) {
    ResourceDeclaration block{
        .name = resource.name == "$Global" ? global_block_name : resource.name, .kind = kind};
    // Several of HLSL's `ConstantBuffer<T>` share their type's name.
    if (const std::string& own = module.get_name(resource.id);
        language == ShaderLanguage::hlsl && !own.empty())
        block.name = own;
    if (!module.get_type(resource.type_id).array.empty()) {
        throw std::runtime_error(
            fmt::format("`{}` is an array of blocks; put the array inside", block.name));
    }
    if (kind == ResourceKind::storage_buffer) return block;
    if (kind == ResourceKind::uniform_block) {
        impose_std140(module, resource.base_type_id);
    } else {
        block.name = module.get_name(resource.base_type_id);
    }
    block.parameters = parameters_of(module, resource.base_type_id, language);
    const std::size_t size =
        module.get_declared_struct_size(module.get_type(resource.base_type_id));
    block.size = static_cast<std::uint32_t>((size + 15) / 16 * 16);
    return block;
}

/// HLSL before Shader Model 4 calls the place of a vertex `POSITION`, which glslang passes on as a
/// varying.
void settle_position(Compiler& module) {
    if (module.get_execution_model() != spv::ExecutionModelVertex) return;
    module.update_active_builtins();
    if (module.has_active_builtin(spv::BuiltInPosition, spv::StorageClassOutput)) return;
    for (const Resource& output : module.get_shader_resources().stage_outputs) {
        if (semantic_of(module, output.id) != "position0") continue;
        module.unset_decoration(output.id, spv::DecorationLocation);
        module.set_decoration(output.id, spv::DecorationBuiltIn, spv::BuiltInPosition);
        return;
    }
    throw std::runtime_error("the vertex shader never writes `gl_Position` or `SV_Position`");
}

void refuse_texture_in_structure(const Compiler& module, SpirvId id) {
    if (module.get_storage_class(id) != spv::StorageClassUniformConstant ||
        module.get_type_from_variable(id).basetype != SPIRType::Struct) {
        return;
    }
    throw std::runtime_error(
        fmt::format("the structure `{}` holds a texture; declare that as a uniform of its own",
                    module.get_name(id)));
}

}  // namespace

ShaderInterface reflect(Compiler& module, ShaderLanguage language) {
    settle_position(module);
    auto active = module.get_active_interface_variables();
    for (const SpirvId id : std::set<SpirvId>(active.begin(), active.end()))
        refuse_texture_in_structure(module, id);
    for (const auto& pair : module.get_combined_image_samplers()) active.insert(pair.combined_id);
    const spirv_cross::ShaderResources used = module.get_shader_resources(active);
    const spirv_cross::ShaderResources declared = module.get_shader_resources();
    if (!used.subpass_inputs.empty() || !used.acceleration_structures.empty()) {
        throw std::runtime_error("an effect cannot have subpass inputs or acceleration structures");
    }

    ShaderInterface result{to_variables(module, used.stage_inputs),
                           to_variables(module, used.stage_outputs)};
    const auto add = [&](const Resources& resources, ResourceKind kind) {
        const bool is_image = kind == ResourceKind::texture || kind == ResourceKind::storage_image;
        for (const Resource& resource : resources) {
            result.resources.push_back({resource.id,
                                        is_image ? declare_image(module, resource, kind)
                                                 : declare_block(module, resource, kind, language),
                                        active.contains(resource.id)});
        }
    };
    add(declared.uniform_buffers, ResourceKind::uniform_block);
    add(used.push_constant_buffers, ResourceKind::push_constants);
    // An unused texture that has a name is the source's own, and not a spare combination.
    Resources textures;
    for (const Resource& texture : declared.sampled_images) {
        if (active.contains(texture.id) || !texture.name.empty()) textures.push_back(texture);
    }
    add(textures, ResourceKind::texture);
    add(used.storage_buffers, ResourceKind::storage_buffer);
    add(used.storage_images, ResourceKind::storage_image);

    for (const Resource& block : used.uniform_buffers) {
        for (const spirv_cross::BufferRange& range : module.get_active_buffer_ranges(block.id)) {
            result.used_members.push_back(module.get_member_name(block.base_type_id, range.index));
        }
    }
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
        result.group_size[axis] =
            module.get_execution_mode_argument(spv::ExecutionModeLocalSize, axis);
    }
    module.set_enabled_interface_variables(std::move(active));
    return result;
}

}  // namespace galley::pipeline
