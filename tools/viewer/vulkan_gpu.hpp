// A Vulkan instance and device, as a game would make them, and owners for their objects.
#pragma once

#include "renderer.hpp"

#include <galley/vulkan_device.hpp>

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>

namespace galley::viewer {

/// Throws `Failure` for an error code.
void check(VkResult result);

/// Owns a Vulkan handle.
template <class Handle>
using Unique = std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

struct VulkanOptions {
    /// Both are given for a window.
    std::span<const char* const> instance_extensions;
    std::function<VkSurfaceKHR(VkInstance)> create_surface;
    /// Turns the validation layers on, and hears their warnings and errors.
    std::function<void(std::string_view)> on_validation_message;
};

struct HostBuffer {
    Unique<VkDeviceMemory> memory;
    Unique<VkBuffer> buffer;
    std::span<std::byte> bytes;
};

struct Attachment {
    Unique<VkDeviceMemory> memory;
    Unique<VkImage> image;
    Unique<VkImageView> view;
};

class VulkanGpu {
public:
    explicit VulkanGpu(VulkanOptions options = {});
    VulkanGpu(const VulkanGpu&) = delete;
    VulkanGpu& operator=(const VulkanGpu&) = delete;

    [[nodiscard]] const VulkanSetup& setup() const { return setup_; }
    [[nodiscard]] VkDevice device() const { return setup_.device; }
    /// Null without a window.
    [[nodiscard]] VkSurfaceKHR surface() const { return surface_.get(); }

    /// Calls a `vkCreate` function, and pairs the object with its `vkDestroy`.
    template <class Info, class Handle>
    Unique<Handle> make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*,
                                           Handle*),
                        void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                        const std::type_identity_t<Info>& info) const {
        Handle handle = nullptr;
        check(create(device(), &info, nullptr, &handle));
        return own(handle, destroy);
    }
    template <class Handle>
    Unique<Handle> own(Handle handle,
                       void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) const {
        return {handle, [owner = device(), destroy](Handle old) { destroy(owner, old, nullptr); }};
    }

    [[nodiscard]] HostBuffer make_host_buffer(VkDeviceSize size, VkBufferUsageFlags usage) const;
    [[nodiscard]] Attachment make_attachment(Size size, VkFormat format, VkImageUsageFlags usage,
                                             VkSampleCountFlagBits samples) const;

private:
    void make_instance();
    void choose_device();
    void make_device();
    [[nodiscard]] Unique<VkDeviceMemory> allocate(const VkMemoryRequirements& requirements,
                                                  VkMemoryPropertyFlags flags) const;

    VulkanOptions options_;
    VulkanSetup setup_;
    Unique<VkInstance> instance_;
    Unique<VkDebugUtilsMessengerEXT> messenger_;
    Unique<VkSurfaceKHR> surface_;
    Unique<VkDevice> device_;
};

/// The whole answer of a Vulkan function that fills a count and an array.
template <class Item>
std::vector<Item> enumerate(auto function, auto... arguments) {
    std::uint32_t count = 0;
    function(arguments..., &count, nullptr);
    std::vector<Item> items(count);
    function(arguments..., &count, items.data());
    return items;
}

}  // namespace galley::viewer
