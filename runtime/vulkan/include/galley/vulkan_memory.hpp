// Where the Vulkan back end gets device memory.
#pragma once

#include <galley/result.hpp>

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstdint>

namespace galley {

enum class VulkanMemoryUse : std::uint8_t {
    /// Best in device-local memory.
    buffer,
    /// With optimal tiling; best in device-local memory.
    image,
    /// A buffer in mapped, coherent memory; best cached, since the CPU reads it too.
    staging,
};

struct VulkanAllocation {
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkDeviceSize offset = 0;
    /// For `staging`, the address of the byte at `offset`.
    std::byte* mapped = nullptr;
    /// The allocator's own, such as a `VmaAllocation`.
    void* cookie = nullptr;
};

/// A game that has an allocator of device memory lends it through this.
class VulkanMemory {
public:
    virtual Result<VulkanAllocation> allocate(const VkMemoryRequirements& requirements,
                                              VulkanMemoryUse use) noexcept = 0;
    /// The GPU is done with it.
    virtual void free(const VulkanAllocation& allocation) noexcept = 0;

protected:
    ~VulkanMemory() = default;
};

}  // namespace galley
