#include "vulkan_bindings.hpp"

#include <cstring>

namespace galley::viewer {
namespace {

constexpr std::size_t page_size = 1U << 20U;
/// The most that a device may ask for.
constexpr std::size_t block_alignment = 256;

Unique<VkDescriptorPool> make_pool(const VulkanGpu& gpu) {
    constexpr std::uint32_t sets = 256;
    constexpr std::array<VkDescriptorPoolSize, 2> sizes{
        {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 8 * sets},
         {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 16 * sets}}};
    return gpu.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                    {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                     .maxSets = sets,
                     .poolSizeCount = sizes.size(),
                     .pPoolSizes = sizes.data()});
}

}  // namespace

void VulkanBindings::begin_frame() {
    for (const auto& pool : pools_) check(vkResetDescriptorPool(gpu_.device(), pool.get(), 0));
    current_pool_ = 0;
    used_bytes_ = 0;
}

void VulkanBindings::bind(VkCommandBuffer commands, const VulkanProgram& program,
                          std::span<const Binding> bindings) {
    VkDescriptorSet set = allocate_set(program.set_layout);
    for (const Binding& binding : bindings) {
        const format::EffectResource& resource = *binding.resource;
        VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .dstBinding = resource.binding,
                                   .descriptorCount = 1};
        if (resource.kind == format::ResourceKind::push_constants) {
            vkCmdPushConstants(commands, program.layout, VK_SHADER_STAGE_ALL, 0, resource.size,
                               binding.block.data());
        } else if (resource.kind == format::ResourceKind::uniform_block) {
            const VkDescriptorBufferInfo block = place_block(binding.block);
            write.descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
            write.pBufferInfo = &block;
            vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
        } else {
            const VkDescriptorImageInfo image{find_sampler(binding.sampler),
                                              VulkanDevice::native(binding.texture).view,
                                              VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
            write.descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
            write.pImageInfo = &image;
            for (; write.dstArrayElement < resource.count; ++write.dstArrayElement) {
                vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
            }
        }
    }
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, program.layout, 0, 1, &set,
                            0, nullptr);
}

VkDescriptorSet VulkanBindings::allocate_set(VkDescriptorSetLayout layout) {
    for (;; ++current_pool_) {
        const bool is_new = current_pool_ == pools_.size();
        if (is_new) pools_.push_back(make_pool(gpu_));
        const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               nullptr, pools_[current_pool_].get(), 1, &layout};
        VkDescriptorSet set = nullptr;
        const VkResult result = vkAllocateDescriptorSets(gpu_.device(), &info, &set);
        if (result == VK_SUCCESS) return set;
        if (is_new) check(result);
    }
}

VkDescriptorBufferInfo VulkanBindings::place_block(std::span<const std::byte> block) {
    if (used_bytes_ % page_size + block.size() > page_size) {
        used_bytes_ += page_size - used_bytes_ % page_size;
    }
    if (used_bytes_ / page_size == pages_.size()) {
        pages_.push_back(gpu_.make_host_buffer(page_size, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT));
    }
    const HostBuffer& page = pages_[used_bytes_ / page_size];
    const std::size_t offset = used_bytes_ % page_size;
    std::memcpy(page.bytes.data() + offset, block.data(), block.size());
    used_bytes_ += (block.size() + block_alignment - 1) / block_alignment * block_alignment;
    return {page.buffer.get(), offset, block.size()};
}

VkSampler VulkanBindings::find_sampler(const format::Sampler& values) {
    Unique<VkSampler>& sampler = samplers_[sampler_key(values)];
    if (sampler) return sampler.get();

    const auto wrap = [](format::Wrap mode) {
        constexpr std::array modes{VK_SAMPLER_ADDRESS_MODE_REPEAT,
                                   VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                   VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
        return modes[static_cast<std::size_t>(mode)];
    };
    const auto filter = [](format::Filter mode) {
        return mode == format::Filter::linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    };
    // Vulkan has no mode without mips. This stays in the first, and still tells min from mag.
    constexpr float first_mip_only = 0.25F;
    sampler =
        gpu_.make(vkCreateSampler, vkDestroySampler,
                  {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                   .magFilter = filter(values.mag_filter),
                   .minFilter = filter(values.min_filter),
                   .mipmapMode = values.mip_filter == format::MipFilter::linear
                                     ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                     : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                   .addressModeU = wrap(values.wrap_u),
                   .addressModeV = wrap(values.wrap_v),
                   .maxLod = values.mip_filter == format::MipFilter::none ? first_mip_only
                                                                          : VK_LOD_CLAMP_NONE});
    return sampler.get();
}

}  // namespace galley::viewer
