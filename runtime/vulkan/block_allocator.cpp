#include "block_allocator.hpp"

namespace galley::vulkan {

struct BlockAllocator::Range {
    VkDeviceMemory memory;
    VkDeviceSize offset;
    VkDeviceSize size;
    FreeLists* lists;
    /// Its neighbours in the block.
    Range* before;
    Range* after;
    /// While it is free: the next in its list, and the pointer that leads to this one.
    Range* next_free;
    Range** link;

    [[nodiscard]] bool is_free() const noexcept { return link != nullptr; }

    [[nodiscard]] VkDeviceSize size_needed(const VkMemoryRequirements& wanted) const noexcept {
        return align_up(offset, wanted.alignment) - offset + wanted.size;
    }

    void list() noexcept {
        link = &(*lists)[std::bit_width(size)];
        next_free = std::exchange(*link, this);
        if (next_free) next_free->link = &next_free;
    }

    void unlist() noexcept {
        *link = next_free;
        if (next_free) next_free->link = link;
        link = nullptr;
    }

    static Range* find(const FreeLists& lists, const VkMemoryRequirements& wanted) noexcept {
        constexpr int tries_in_each_list = 8;
        for (std::size_t list = std::bit_width(wanted.size); list < lists.size(); ++list) {
            Range* range = lists[list];
            for (int tries = 0; range && tries < tries_in_each_list; ++tries) {
                if (range->size_needed(wanted) <= range->size) return range;
                range = range->next_free;
            }
        }
        return nullptr;
    }
};

BlockAllocator::BlockAllocator(Context& vk) noexcept : vk_(vk) {
    vk.GetPhysicalDeviceMemoryProperties(vk.physical_device, &properties_);
}

Result<VulkanAllocation> BlockAllocator::allocate(const VkMemoryRequirements& requirements,
                                                  VulkanMemoryUse use) noexcept {
    const bool staging = use == VulkanMemoryUse::staging;
    const VkMemoryPropertyFlags needed =
        staging ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : 0;
    const VkMemoryPropertyFlags best =
        staging ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;

    // Where the best kind of memory exists but is full, the game is told. A slower kind would
    // hide that from its budget.
    for (const VkMemoryPropertyFlags flags : {needed | best, needed}) {
        for (std::uint32_t type = 0; type < properties_.memoryTypeCount; ++type) {
            if ((requirements.memoryTypeBits >> type & 1U) != 0 &&
                (properties_.memoryTypes[type].propertyFlags & flags) == flags) {
                return allocate_from(type, requirements, use);
            }
        }
    }
    return Error{ErrorCode::unsupported, "the device has no memory that suits the resource"};
}

Result<VulkanAllocation> BlockAllocator::allocate_from(std::uint32_t type,
                                                       const VkMemoryRequirements& requirements,
                                                       VulkanMemoryUse use) noexcept {
    FreeLists& lists = free_[type][use == VulkanMemoryUse::image];
    // Staging pages are few and large, and a block can be mapped only once.
    const bool shares = use != VulkanMemoryUse::staging && requirements.size <= block_size / 2;

    Range* range = shares ? Range::find(lists, requirements) : nullptr;
    if (range) {
        range->unlist();
    } else {
        auto block = add_block(type, shares ? block_size : requirements.size, lists);
        if (!block && shares) block = add_block(type, requirements.size, lists);
        if (!block) return block.error();
        range = *block;
    }
    VulkanAllocation allocation{range->memory, align_up(range->offset, requirements.alignment),
                                nullptr, range};

    Result<> ready;
    if (const VkDeviceSize used = range->size_needed(requirements); used < range->size) {
        if (auto* rest = vk_.make<Range>()) {
            *rest = {range->memory, range->offset + used, range->size - used, &lists,
                     range,         range->after};
            if (rest->after) rest->after->before = rest;
            rest->list();
            range->after = rest;
            range->size = used;
        } else {
            ready = out_of_memory;
        }
    }
    if (use == VulkanMemoryUse::staging) {
        void* mapped = nullptr;
        ready = vk_.check(vk_.MapMemory(vk_.device, range->memory, 0, VK_WHOLE_SIZE, 0, &mapped));
        allocation.mapped = static_cast<std::byte*>(mapped);
    }
    if (ready) return allocation;
    free(allocation);
    return ready.error();
}

Result<BlockAllocator::Range*> BlockAllocator::add_block(std::uint32_t type, VkDeviceSize size,
                                                         FreeLists& lists) noexcept {
    if (size > properties_.memoryHeaps[properties_.memoryTypes[type].heapIndex].size) {
        return out_of_device_memory;
    }
    auto* range = vk_.make<Range>();
    if (!range) return out_of_memory;
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, size, type};
    if (auto made = vk_.check(vk_.AllocateMemory(vk_.device, &info, nullptr, &range->memory));
        !made) {
        vk_.unmake(range);
        return made.error();
    }
    range->size = size;
    range->lists = &lists;
    return range;
}

void BlockAllocator::free(const VulkanAllocation& allocation) noexcept {
    auto* range = static_cast<Range*>(allocation.cookie);
    if (range->after && range->after->is_free()) {
        range->after->unlist();
        merge_with_next(*range);
    }
    if (range->before && range->before->is_free()) {
        range = range->before;
        range->unlist();
        merge_with_next(*range);
    }
    if (range->before || range->after) {
        range->list();
    } else {
        vk_.FreeMemory(vk_.device, range->memory, nullptr);
        vk_.unmake(range);
    }
}

void BlockAllocator::merge_with_next(Range& range) noexcept {
    Range* next = range.after;
    range.size += next->size;
    range.after = next->after;
    if (range.after) range.after->before = &range;
    vk_.unmake(next);
}

}  // namespace galley::vulkan
