#include "vulkan_swapchain.hpp"

#include <algorithm>

namespace galley::viewer {
namespace {

void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                       .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                       .oldLayout = from,
                                       .newLayout = to,
                                       .image = image,
                                       .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         0, 0, nullptr, 0, nullptr, 1, &barrier);
}

VkOffset3D corner(std::uint32_t x, std::uint32_t y, std::int32_t z) {
    return {static_cast<std::int32_t>(x), static_cast<std::int32_t>(y), z};
}

}  // namespace

VulkanSwapchain::VulkanSwapchain(const VulkanGpu& gpu)
    : gpu_(gpu),
      acquired_(gpu.make(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO})) {}

bool VulkanSwapchain::record_copy(VkCommandBuffer commands, VkImage picture, Size size) {
    if (size != size_) remake(size);
    VkFence fence = acquired_.get();
    const VkResult result = vkAcquireNextImageKHR(gpu_.device(), swapchain_.get(), UINT64_MAX,
                                                  VK_NULL_HANDLE, fence, &current_);
    if (result == VK_ERROR_OUT_OF_DATE_KHR) {
        size_ = {};
        return false;
    }
    check(result);
    check(vkWaitForFences(gpu_.device(), 1, &fence, VK_TRUE, UINT64_MAX));
    check(vkResetFences(gpu_.device(), 1, &fence));

    VkImage image = images_[current_];
    const VkImageSubresourceLayers layers{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageBlit blit{layers,
                           {corner(0, size.height, 0), corner(size.width, 0, 1)},
                           layers,
                           {{}, corner(extent_.width, extent_.height, 1)}};
    change_layout(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdBlitImage(commands, picture, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, image,
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &blit, VK_FILTER_NEAREST);
    change_layout(commands, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                  VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    return true;
}

bool VulkanSwapchain::present() {
    VkSwapchainKHR swapchain = swapchain_.get();
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .swapchainCount = 1,
                                .pSwapchains = &swapchain,
                                .pImageIndices = &current_};
    const VkResult result = vkQueuePresentKHR(gpu_.setup().queue, &info);
    if (result == VK_ERROR_OUT_OF_DATE_KHR) {
        size_ = {};
        return false;
    }
    check(result);
    return true;
}

void VulkanSwapchain::remake(Size size) {
    VkPhysicalDevice physical = gpu_.setup().physical_device;
    VkSurfaceCapabilitiesKHR surface{};
    check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical, gpu_.surface(), &surface));
    const auto formats = enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR,
                                                       physical, gpu_.surface());
    const auto srgb = std::ranges::find_if(formats, [](const VkSurfaceFormatKHR& candidate) {
        return candidate.format == VK_FORMAT_B8G8R8A8_SRGB ||
               candidate.format == VK_FORMAT_R8G8B8A8_SRGB;
    });
    const VkSurfaceFormatKHR format = srgb != formats.end() ? *srgb : formats.at(0);
    extent_ = {
        std::clamp(size.width, surface.minImageExtent.width, surface.maxImageExtent.width),
        std::clamp(size.height, surface.minImageExtent.height, surface.maxImageExtent.height)};

    check(vkQueueWaitIdle(gpu_.setup().queue));
    swapchain_.reset();
    swapchain_ = gpu_.make(vkCreateSwapchainKHR, vkDestroySwapchainKHR,
                           {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                            .surface = gpu_.surface(),
                            .minImageCount = surface.minImageCount,
                            .imageFormat = format.format,
                            .imageColorSpace = format.colorSpace,
                            .imageExtent = extent_,
                            .imageArrayLayers = 1,
                            .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                            .preTransform = surface.currentTransform,
                            .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                            .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                            .clipped = VK_TRUE});
    images_ = enumerate<VkImage>(vkGetSwapchainImagesKHR, gpu_.device(), swapchain_.get());
    size_ = size;
}

}  // namespace galley::viewer
