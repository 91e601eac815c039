// The adopted device and its functions.
#pragma once

#include <galley/vulkan_device.hpp>

#include <new>

#define GALLEY_VK_INSTANCE_FUNCTIONS(X)  \
    X(GetDeviceProcAddr)                 \
    X(GetPhysicalDeviceFormatProperties) \
    X(GetPhysicalDeviceMemoryProperties) \
    X(GetPhysicalDeviceProperties)

#define GALLEY_VK_DEVICE_FUNCTIONS(X) \
    X(AllocateCommandBuffers)         \
    X(AllocateMemory)                 \
    X(BeginCommandBuffer)             \
    X(BindBufferMemory)               \
    X(BindImageMemory)                \
    X(CmdCopyBuffer)                  \
    X(CmdCopyBufferToImage)           \
    X(CmdCopyImageToBuffer)           \
    X(CmdPipelineBarrier)             \
    X(CreateBuffer)                   \
    X(CreateCommandPool)              \
    X(CreateDescriptorSetLayout)      \
    X(CreateFence)                    \
    X(CreateImage)                    \
    X(CreateImageView)                \
    X(CreatePipelineLayout)           \
    X(CreateShaderModule)             \
    X(DestroyBuffer)                  \
    X(DestroyCommandPool)             \
    X(DestroyDescriptorSetLayout)     \
    X(DestroyFence)                   \
    X(DestroyImage)                   \
    X(DestroyImageView)               \
    X(DestroyPipelineLayout)          \
    X(DestroyShaderModule)            \
    X(EndCommandBuffer)               \
    X(FreeMemory)                     \
    X(GetBufferMemoryRequirements)    \
    X(GetFenceStatus)                 \
    X(GetImageMemoryRequirements)     \
    X(MapMemory)                      \
    X(QueueSubmit)                    \
    X(QueueWaitIdle)                  \
    X(ResetFences)

namespace galley::vulkan {

struct Context : VulkanSetup {
    static Result<Context> adopt(const VulkanSetup& setup, Allocator& allocator) noexcept;

    /// `result` as an error value. It notes a loss.
    Result<> check(VkResult result) noexcept;

    /// Calls a `vkCreate` function. One that fails leaves its handle undefined, so this clears it.
    Result<> create(auto function, const auto& info, auto& handle) noexcept {
        const VkResult result = function(device, &info, nullptr, &handle);
        if (result != VK_SUCCESS) handle = VK_NULL_HANDLE;
        return check(result);
    }

    /// A record in the game's system memory, or null.
    template <class T>
    [[nodiscard]] T* make() const noexcept {
        void* place = allocator->allocate(sizeof(T), alignof(T));
        return place ? new (place) T{} : nullptr;
    }
    template <class T>
    void unmake(T* record) const noexcept {
        static_assert(std::is_trivially_destructible_v<T>);
        allocator->deallocate(record, sizeof(T), alignof(T));
    }

#define GALLEY_VK_DECLARE(name) PFN_vk##name name = nullptr;
    GALLEY_VK_INSTANCE_FUNCTIONS(GALLEY_VK_DECLARE)
    GALLEY_VK_DEVICE_FUNCTIONS(GALLEY_VK_DECLARE)
#undef GALLEY_VK_DECLARE

    Allocator* allocator = nullptr;
    VkPhysicalDeviceLimits limits{};
    bool lost = false;
};

/// A first-in, first-out list of records, linked through their `next`.
template <class T>
class Queue {
public:
    [[nodiscard]] T* front() const noexcept { return front_; }
    [[nodiscard]] T* back() const noexcept { return front_ ? back_ : nullptr; }

    void push(T* record) noexcept {
        record->next = nullptr;
        (front_ ? back_->next : front_) = record;
        back_ = record;
    }
    /// Null if it is empty.
    T* pop() noexcept { return front_ ? std::exchange(front_, front_->next) : nullptr; }

private:
    T* front_ = nullptr;
    T* back_ = nullptr;
};

constexpr VkDeviceSize align_up(VkDeviceSize value, VkDeviceSize alignment) noexcept {
    return (value + alignment - 1) / alignment * alignment;
}

}  // namespace galley::vulkan
