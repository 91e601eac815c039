#pragma once

#include "vulkan_gpu.hpp"

namespace galley::viewer {

/// A multisampled render pass, and the images that it draws into. Their rows run from the bottom,
/// as OpenGL's do, so that both APIs sample the same points and give the same picture.
class VulkanTarget {
public:
    static constexpr auto samples = static_cast<VkSampleCountFlagBits>(samples_per_pixel);

    explicit VulkanTarget(const VulkanGpu& gpu);

    [[nodiscard]] VkRenderPass render_pass() const { return render_pass_.get(); }
    [[nodiscard]] Size size() const { return size_; }
    /// The picture, ready to be copied once the render pass has ended.
    [[nodiscard]] VkImage image() const { return resolved_.image.get(); }

    /// Begins the render pass. The GPU must be done with the last.
    void begin(VkCommandBuffer commands, Size size);

private:
    void resize(Size size);

    const VulkanGpu& gpu_;
    Unique<VkRenderPass> render_pass_;
    Size size_;
    Attachment color_;
    Attachment depth_;
    Attachment resolved_;
    Unique<VkFramebuffer> framebuffer_;
};

}  // namespace galley::viewer
