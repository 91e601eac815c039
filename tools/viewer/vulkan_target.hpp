#pragma once

#include "vulkan_gpu.hpp"

namespace galley::viewer {

/// A render pass, and the images that it draws into. Their rows run from the bottom,
/// as OpenGL's do, so that both APIs sample the same points and give the same picture.
class VulkanTarget {
public:
    explicit VulkanTarget(const VulkanGpu& gpu);

    [[nodiscard]] VkRenderPass render_pass() const { return render_pass_.get(); }
    [[nodiscard]] VkSampleCountFlagBits samples() const { return samples_; }
    [[nodiscard]] Size size() const { return size_; }
    /// The picture, ready to be copied once the render pass has ended.
    [[nodiscard]] VkImage image() const { return resolved_.image.get(); }

    /// Begins the render pass. The GPU must be done with the last.
    void begin(VkCommandBuffer commands, Size size);

private:
    void resize(Size size);

    const VulkanGpu& gpu_;
    VkSampleCountFlagBits samples_;
    Unique<VkRenderPass> render_pass_;
    Size size_;
    Attachment resolved_;
    Attachment depth_;
    /// Only with several samples.
    Attachment multisampled_;
    Unique<VkFramebuffer> framebuffer_;
};

}  // namespace galley::viewer
