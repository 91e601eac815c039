#pragma once

#include "context.hpp"

#include <array>
#include <bit>

namespace galley::vulkan {

/// Cuts large blocks of device memory into ranges. Free ranges are listed by the power of two of
/// their size and merge with their neighbours, so no call walks them all. An empty block is freed.
class BlockAllocator final : public VulkanMemory {
public:
    explicit BlockAllocator(Context& vk) noexcept;
    BlockAllocator(const BlockAllocator&) = delete;
    BlockAllocator& operator=(const BlockAllocator&) = delete;

    Result<VulkanAllocation> allocate(const VkMemoryRequirements& requirements,
                                      VulkanMemoryUse use) noexcept override;
    void free(const VulkanAllocation& allocation) noexcept override;

private:
    struct Range;
    static constexpr VkDeviceSize block_size = 32U << 20U;
    using FreeLists = std::array<Range*, std::bit_width(block_size) + 1>;

    Result<VulkanAllocation> allocate_from(std::uint32_t type,
                                           const VkMemoryRequirements& requirements,
                                           VulkanMemoryUse use) noexcept;
    Result<Range*> add_block(std::uint32_t type, VkDeviceSize size, FreeLists& lists) noexcept;
    void merge_with_next(Range& range) noexcept;

    Context& vk_;
    VkPhysicalDeviceMemoryProperties properties_{};
    /// For each type, of buffers and of images. Keeping them in blocks of their own meets
    /// `bufferImageGranularity`.
    std::array<std::array<FreeLists, 2>, VK_MAX_MEMORY_TYPES> free_{};
};

}  // namespace galley::vulkan
