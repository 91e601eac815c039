#include "objects.hpp"

#include <algorithm>
#include <cassert>

namespace galley::vulkan {
namespace {

constexpr VkBufferUsageFlags copyable =
    VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;

/// Makes a record and has `fill` complete it, or leaves nothing.
template <class T>
Result<T*> make_object(Context& vk, const auto& fill) noexcept {
    if (vk.lost) return device_lost;
    T* object = vk.make<T>();
    if (!object) return out_of_memory;
    const Result<> filled = fill(*object);
    if (filled) return object;
    free_object(vk, object);
    return filled.error();
}

Result<> bind_memory(Context& vk, auto handle, auto get_requirements, auto bind,
                     VulkanMemoryUse use, VulkanAllocation& allocation) noexcept {
    VkMemoryRequirements requirements{};
    get_requirements(vk.device, handle, &requirements);
    // A loan is aligned to 16.
    requirements.alignment = std::max<VkDeviceSize>(requirements.alignment, 16);
    const auto allocated = vk.memory->allocate(requirements, use);
    if (!allocated) return allocated.error();
    allocation = *allocated;
    return vk.check(bind(vk.device, handle, allocation.memory, allocation.offset));
}

Result<> make_view(Context& vk, const format::TextureDescription& description,
                   VulkanTexture& texture) noexcept {
    const bool array = description.layers > 1;
    const VkImageViewType cube = array ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    const VkImageViewType plane = array ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
    VkImageViewCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = texture.image,
        .viewType = description.faces == format::cube_faces ? cube : plane,
        .format = texture.format,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, description.mips, 0,
                             description.images()},
    };
    if (description.format == format::PixelFormat::bc4) {
        info.components.g = info.components.b = VK_COMPONENT_SWIZZLE_R;
    }
    return vk.create(vk.CreateImageView, info, texture.view);
}

VkDescriptorType descriptor_type(format::ResourceKind kind) noexcept {
    switch (kind) {
        case format::ResourceKind::texture: return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        case format::ResourceKind::storage_buffer: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        case format::ResourceKind::storage_image: return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
        default: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    }
}

/// Of the program's own resources only: some drivers crash on a descriptor that was never written.
Result<> make_layouts(Context& vk, const format::EffectSection& effect,
                      std::span<const std::uint32_t> resources, VulkanProgram& program) noexcept {
    const auto memory =
        Memory::allocate(*vk.allocator, resources.size() * sizeof(VkDescriptorSetLayoutBinding));
    if (!memory) return memory.error();
    const auto bindings = memory->as<VkDescriptorSetLayoutBinding>();
    VkDescriptorSetLayoutCreateInfo set{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .pBindings = bindings.data()};
    VkPushConstantRange constants{VK_SHADER_STAGE_ALL, 0, 0};
    for (const std::uint32_t index : resources) {
        const format::EffectResource& resource = effect.resources[index];
        if (resource.kind == format::ResourceKind::push_constants) {
            constants.size = std::max(constants.size, resource.size);
        } else {
            bindings[set.bindingCount++] = {resource.binding, descriptor_type(resource.kind),
                                            resource.count, VK_SHADER_STAGE_ALL};
        }
    }
    if (constants.size > vk.limits.maxPushConstantsSize) {
        return Error{ErrorCode::unsupported, "the push constants are too large for the device"};
    }
    if (auto made = vk.create(vk.CreateDescriptorSetLayout, set, program.set_layout); !made) {
        return made;
    }
    const VkPipelineLayoutCreateInfo layout{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &program.set_layout,
        .pushConstantRangeCount = constants.size > 0 ? 1U : 0U,
        .pPushConstantRanges = &constants,
    };
    return vk.create(vk.CreatePipelineLayout, layout, program.layout);
}

Result<> make_stage(Context& vk, const format::Shader& shader,
                    VkPipelineShaderStageCreateInfo& stage) noexcept {
    if (shader.spirv.empty()) return missing_shader_language;
    constexpr std::array stages{VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT,
                                VK_SHADER_STAGE_COMPUTE_BIT};
    stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
             .stage = stages[static_cast<std::size_t>(shader.stage)],
             .pName = "main"};
    const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = shader.spirv.size_bytes(),
                                        .pCode = shader.spirv.data()};
    return vk.create(vk.CreateShaderModule, info, stage.module);
}

void free_memory(const Context& vk, const VulkanAllocation& allocation) noexcept {
    if (allocation.memory) vk.memory->free(allocation);
}

}  // namespace

Result<> check_support(const Context& vk, const format::TextureDescription& texture) noexcept {
    const format::FormatFamily family = format::info(texture.format).family;
    const VkPhysicalDeviceFeatures& features = vk.enabled_features;
    VkFormatProperties properties{};
    vk.GetPhysicalDeviceFormatProperties(vk.physical_device,
                                         vulkan_format(texture.format, texture.srgb), &properties);
    if ((properties.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT) == 0) {
        return missing_format_error(texture.format);
    }
    if (family == format::FormatFamily::bc && !features.textureCompressionBC) {
        return Error{ErrorCode::unsupported, "VulkanSetup does not enable textureCompressionBC"};
    }
    if (family == format::FormatFamily::astc && !features.textureCompressionASTC_LDR) {
        return Error{ErrorCode::unsupported,
                     "VulkanSetup does not enable textureCompressionASTC_LDR"};
    }
    const bool cube = texture.faces == format::cube_faces;
    if (cube && texture.layers > 1 && !features.imageCubeArray) return missing_cube_arrays;
    if (std::max(texture.width, texture.height) >
            (cube ? vk.limits.maxImageDimensionCube : vk.limits.maxImageDimension2D) ||
        texture.images() > vk.limits.maxImageArrayLayers) {
        return texture_too_large;
    }
    return {};
}

Result<Buffer*> make_buffer(Context& vk, VkDeviceSize size, VkBufferUsageFlags usage,
                            VulkanMemoryUse use) noexcept {
    return make_object<Buffer>(vk, [&](Buffer& buffer) {
        const VkBufferCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage | copyable};
        if (auto made = vk.create(vk.CreateBuffer, info, buffer.buffer); !made) return made;
        return bind_memory(vk, buffer.buffer, vk.GetBufferMemoryRequirements, vk.BindBufferMemory,
                           use, buffer.allocation);
    });
}

Result<Texture*> make_texture(Context& vk, const format::TextureDescription& description) noexcept {
    if (auto supported = check_support(vk, description); !supported) return supported.error();
    return make_object<Texture>(vk, [&](Texture& texture) {
        VulkanTexture& native = texture.native;
        native.format = vulkan_format(description.format, description.srgb);
        VkImageCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
            .imageType = VK_IMAGE_TYPE_2D,
            .format = native.format,
            .extent = {description.width, description.height, 1},
            .mipLevels = description.mips,
            .arrayLayers = description.images(),
            .samples = VK_SAMPLE_COUNT_1_BIT,
            .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                     VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        };
        if (description.faces == format::cube_faces) {
            info.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
        }
        if (auto made = vk.create(vk.CreateImage, info, native.image); !made) return made;
        const Result<> bound =
            bind_memory(vk, native.image, vk.GetImageMemoryRequirements, vk.BindImageMemory,
                        VulkanMemoryUse::image, texture.allocation);
        return bound ? make_view(vk, description, native) : bound;
    });
}

Result<Program*> make_program(Context& vk, const format::EffectSection& effect,
                              const format::Program& source) noexcept {
    return make_object<Program>(vk, [&](Program& program) {
        assert(source.shaders.size() <= program.stages.size());
        for (std::size_t i = 0; i < source.shaders.size(); ++i) {
            const format::Shader& shader = effect.shaders[source.shaders[i]];
            if (auto made = make_stage(vk, shader, program.stages[i]); !made) return made;
        }
        program.native.stages = std::span(program.stages).first(source.shaders.size());
        return make_layouts(vk, effect, source.resources, program.native);
    });
}

void free_object(const Context& vk, Object* object) noexcept {
    if (object->kind == Object::Kind::buffer) {
        auto* buffer = static_cast<Buffer*>(object);
        vk.DestroyBuffer(vk.device, buffer->buffer, nullptr);
        free_memory(vk, buffer->allocation);
        vk.unmake(buffer);
    } else if (object->kind == Object::Kind::texture) {
        auto* texture = static_cast<Texture*>(object);
        vk.DestroyImageView(vk.device, texture->native.view, nullptr);
        vk.DestroyImage(vk.device, texture->native.image, nullptr);
        free_memory(vk, texture->allocation);
        vk.unmake(texture);
    } else {
        auto* program = static_cast<Program*>(object);
        vk.DestroyPipelineLayout(vk.device, program->native.layout, nullptr);
        vk.DestroyDescriptorSetLayout(vk.device, program->native.set_layout, nullptr);
        for (const VkPipelineShaderStageCreateInfo& stage : program->stages) {
            vk.DestroyShaderModule(vk.device, stage.module, nullptr);
        }
        vk.unmake(program);
    }
}

}  // namespace galley::vulkan
