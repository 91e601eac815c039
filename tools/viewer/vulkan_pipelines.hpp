#pragma once

#include "vulkan_target.hpp"

#include <string>
#include <unordered_map>

namespace galley::viewer {

/// Makes a pipeline for each kind of draw, and keeps it while every frame uses it.
class VulkanPipelines {
public:
    VulkanPipelines(const VulkanGpu& gpu, const VulkanTarget& target)
        : gpu_(gpu), target_(target) {}

    /// Drops those that the last frame did not use. A destroyed program lives for two more frames,
    /// so its pipelines are gone before another program can get its handle.
    void begin_frame();
    VkPipeline find(const Draw& draw, const VulkanVertexInput& input);

private:
    struct Entry {
        Unique<VkPipeline> pipeline;
        bool used = false;
    };

    [[nodiscard]] Unique<VkPipeline> make(const Draw& draw, const VulkanVertexInput& input) const;

    const VulkanGpu& gpu_;
    const VulkanTarget& target_;
    /// By the bytes of all that went into making each.
    std::unordered_map<std::string, Entry> entries_;
};

}  // namespace galley::viewer
