#pragma once

#include "vulkan_gpu.hpp"

#include <map>
#include <vector>

namespace galley::viewer {

/// Gives each draw a descriptor set and uniform bytes of its own, which last for the frame.
class VulkanBindings {
public:
    explicit VulkanBindings(const VulkanGpu& gpu) : gpu_(gpu) {}

    /// The GPU must be done with the last frame.
    void begin_frame();
    void bind(VkCommandBuffer commands, const VulkanProgram& program,
              std::span<const Binding> bindings);

private:
    VkDescriptorSet allocate_set(VkDescriptorSetLayout layout);
    VkDescriptorBufferInfo place_block(std::span<const std::byte> block);
    VkSampler find_sampler(const format::Sampler& values);

    const VulkanGpu& gpu_;
    std::vector<Unique<VkDescriptorPool>> pools_;
    std::size_t current_pool_ = 0;
    std::vector<HostBuffer> pages_;
    /// Counted through all the pages.
    std::size_t used_bytes_ = 0;
    /// By `sampler_key`.
    std::map<std::uint32_t, Unique<VkSampler>> samplers_;
};

}  // namespace galley::viewer
