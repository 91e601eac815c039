#pragma once

#include "vulkan_gpu.hpp"

#include <vector>

namespace galley::viewer {

/// Shows pictures on the GPU's surface, one frame at a time.
class VulkanSwapchain {
public:
    explicit VulkanSwapchain(const VulkanGpu& gpu);

    /// Records a copy of `picture`, turned upright, to the window's next image. False if the window
    /// is changing size and has none.
    bool record_copy(VkCommandBuffer commands, VkImage picture, Size size);
    /// Once those commands have run.
    bool present();

private:
    void remake(Size size);

    const VulkanGpu& gpu_;
    Unique<VkFence> acquired_;
    Unique<VkSwapchainKHR> swapchain_;
    std::vector<VkImage> images_;
    /// What it was made for, or none if it is out of date.
    Size size_;
    VkExtent2D extent_{};
    std::uint32_t current_ = 0;
};

}  // namespace galley::viewer
