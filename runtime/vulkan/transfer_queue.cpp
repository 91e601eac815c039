#include "transfer_queue.hpp"

#include <cstring>
#include <limits>

namespace galley::vulkan {
namespace {

constexpr VkImageLayout resting_layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
constexpr VkPipelineStageFlags all_stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
constexpr VkPipelineStageFlags transfer_stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkAccessFlags transfer_access =
    VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
constexpr std::uint64_t every_frame = std::numeric_limits<std::uint64_t>::max();

VkBufferImageCopy image_copy(const Staged& staged, const TextureRegion& region) noexcept {
    return {.bufferOffset = staged.offset,
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, region.mip, region.image, 1},
            .imageOffset = {static_cast<std::int32_t>(region.x),
                            static_cast<std::int32_t>(region.y), 0},
            .imageExtent = {region.width, region.height, 1}};
}

}  // namespace

TransferQueue::~TransferQueue() {
    // Even on a lost device, objects are in use until a wait has returned.
    vk_.QueueWaitIdle(vk_.queue);
    vk_.DestroyCommandPool(vk_.device, pool_, nullptr);
    vk_.DestroyFence(vk_.device, probe_, nullptr);
    if (open_) spare_.push(open_);
    for (Queue<Batch>* batches : {&running_, &spare_}) {
        while (Batch* batch = batches->pop()) {
            vk_.DestroyFence(vk_.device, batch->fence, nullptr);
            vk_.unmake(batch);
        }
    }
    free_retired_before(every_frame);
}

Result<> TransferQueue::start() noexcept {
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT |
                                                VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                       .queueFamilyIndex = vk_.queue_family};
    if (auto made = vk_.create(vk_.CreateCommandPool, pool, pool_); !made) return made;
    const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                  .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    return vk_.create(vk_.CreateFence, fence, probe_);
}

Result<std::span<std::byte>> TransferQueue::lend(VkDeviceSize size) noexcept {
    if (auto made = make_room(size); !made) return made.error();
    return staging_.lend(size);
}

Result<> TransferQueue::adopt(Texture& texture) noexcept {
    if (auto opened = open(); !opened) return opened;
    set_layout(texture, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    return {};
}

Result<> TransferQueue::write(Buffer& buffer, VkDeviceSize offset,
                              std::span<const std::byte> bytes) noexcept {
    if (bytes.empty()) return {};
    const auto staged = stage(bytes, 1);
    if (!staged) return staged.error();
    order_write(buffer.written, offset, offset + bytes.size());
    const VkBufferCopy copy{staged->offset, offset, bytes.size()};
    vk_.CmdCopyBuffer(open_->commands, staged->buffer, buffer.buffer, 1, &copy);
    return {};
}

Result<> TransferQueue::write(Texture& texture, const TextureRegion& region,
                              std::span<const std::byte> bytes) noexcept {
    if (bytes.empty()) return {};
    const auto staged = stage(bytes, 16);
    if (!staged) return staged.error();
    set_layout(texture, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    const std::uint64_t row =
        std::uint64_t{region.mip} << 48U | std::uint64_t{region.image} << 24U | region.y;
    order_write(texture.written, row, row + region.height);
    const VkBufferImageCopy copy = image_copy(*staged, region);
    vk_.CmdCopyBufferToImage(open_->commands, staged->buffer, texture.native.image, texture.layout,
                             1, &copy);
    return {};
}

Result<> TransferQueue::read(const Buffer& buffer, VkDeviceSize offset,
                             std::span<std::byte> bytes) noexcept {
    if (bytes.empty()) return {};
    const auto staged = begin_read(bytes.size());
    if (!staged) return staged.error();
    const VkBufferCopy copy{offset, staged->offset, bytes.size()};
    vk_.CmdCopyBuffer(open_->commands, buffer.buffer, staged->buffer, 1, &copy);
    return end_read(*staged, bytes);
}

Result<> TransferQueue::read(Texture& texture, const TextureRegion& region,
                             std::span<std::byte> bytes) noexcept {
    if (bytes.empty()) return {};
    const auto staged = begin_read(bytes.size());
    if (!staged) return staged.error();
    set_layout(texture, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    const VkBufferImageCopy copy = image_copy(*staged, region);
    vk_.CmdCopyImageToBuffer(open_->commands, texture.native.image, texture.layout, staged->buffer,
                             1, &copy);
    return end_read(*staged, bytes);
}

void TransferQueue::retire(Object* object) noexcept {
    object->last_frame = frame_;
    retired_.push(object);
}

Result<> TransferQueue::end_frame() noexcept {
    if (auto polled = poll(); !polled) return polled;
    if (retired_.front() && retired_.front()->last_frame < frame_) {
        // Its fence is wanted even if there is nothing to copy.
        if (auto opened = open(); !opened) return opened;
    }
    if (auto sent = submit(frame_); !sent) return sent;
    ++frame_;
    return {};
}

Result<> TransferQueue::finish() noexcept {
    if (auto drained = drain(); !drained) return drained;
    free_retired_before(every_frame);
    return poll();
}

Result<> TransferQueue::poll() noexcept {
    if (vk_.lost) return device_lost;
    while (const Batch* batch = running_.front()) {
        const VkResult status = vk_.GetFenceStatus(vk_.device, batch->fence);
        if (status == VK_NOT_READY) return {};
        if (status != VK_SUCCESS) return vk_.check(status);
        staging_.reclaim(batch->number);
        free_retired_before(batch->frame);
        spare_.push(running_.pop());
    }
    return vk_.check(vk_.GetFenceStatus(vk_.device, probe_));
}

Result<> TransferQueue::open() noexcept {
    if (vk_.lost) return device_lost;
    if (open_) return {};
    if (auto polled = poll(); !polled) return polled;
    if (!spare_.front()) {
        if (auto added = add_spare_batch(); !added) return added;
    }
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    const Batch& batch = *spare_.front();
    if (auto reset = vk_.check(vk_.ResetFences(vk_.device, 1, &batch.fence)); !reset) return reset;
    if (auto begun = vk_.check(vk_.BeginCommandBuffer(batch.commands, &begin)); !begun) {
        return begun;
    }
    open_ = spare_.pop();
    open_->number = ++last_batch_;
    // Earlier frames may still be reading what this batch overwrites.
    barrier(all_stages, transfer_stage, transfer_access);
    return {};
}

Result<> TransferQueue::add_spare_batch() noexcept {
    auto* batch = vk_.make<Batch>();
    if (!batch) return out_of_memory;
    const VkFenceCreateInfo fence{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const VkCommandBufferAllocateInfo commands{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool_,
        .commandBufferCount = 1};
    Result<> made = vk_.create(vk_.CreateFence, fence, batch->fence);
    if (made) made = vk_.check(vk_.AllocateCommandBuffers(vk_.device, &commands, &batch->commands));
    if (made) {
        spare_.push(batch);
    } else {
        vk_.DestroyFence(vk_.device, batch->fence, nullptr);
        vk_.unmake(batch);
    }
    return made;
}

Result<> TransferQueue::make_room(VkDeviceSize size) noexcept {
    if (!vk_.submit_when_full || !staging_.is_too_full_for(size)) return {};
    if (auto drained = drain(); !drained) return drained;
    return poll();
}

Result<Staged> TransferQueue::stage(std::span<const std::byte> bytes,
                                    VkDeviceSize alignment) noexcept {
    if (!staging_.is_on_loan(bytes)) {
        if (auto made = make_room(bytes.size()); !made) return made.error();
    }
    if (auto opened = open(); !opened) return opened.error();
    return staging_.stage(bytes, alignment, open_->number);
}

Result<Staged> TransferQueue::begin_read(VkDeviceSize size) noexcept {
    if (auto opened = open(); !opened) return opened.error();
    barrier(transfer_stage, transfer_stage, transfer_access);
    return staging_.take(size, open_->number);
}

Result<> TransferQueue::end_read(const Staged& staged, std::span<std::byte> bytes) noexcept {
    barrier(transfer_stage, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    if (auto drained = drain(); !drained) return drained;
    // Before polling, which may free the page.
    std::memcpy(bytes.data(), staged.bytes.data(), bytes.size());
    return poll();
}

Result<> TransferQueue::submit(std::uint64_t frame) noexcept {
    if (vk_.lost) return device_lost;
    if (!open_) return {};
    while (in_transfer_) {
        set_layout(*std::exchange(in_transfer_, in_transfer_->next_in_transfer), resting_layout);
    }
    barrier(transfer_stage, all_stages, VK_ACCESS_MEMORY_READ_BIT);

    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &open_->commands};
    if (vk_.EndCommandBuffer(open_->commands) != VK_SUCCESS ||
        vk_.QueueSubmit(vk_.queue, 1, &info, open_->fence) != VK_SUCCESS) {
        // Whatever the cause, writes that were promised are gone, and only a restore redoes them.
        return vk_.check(VK_ERROR_DEVICE_LOST);
    }
    open_->frame = frame;
    running_.push(std::exchange(open_, nullptr));
    return {};
}

Result<> TransferQueue::drain() noexcept {
    // This batch ends no frame, so its fence frees nothing.
    if (auto sent = submit(0); !sent) return sent;
    return vk_.check(vk_.QueueWaitIdle(vk_.queue));
}

void TransferQueue::order_write(WriteMark& mark, std::uint64_t start, std::uint64_t end) noexcept {
    if (mark.batch == open_->number && start < mark.end) {
        barrier(transfer_stage, transfer_stage, transfer_access);
    }
    mark = {open_->number, end};
}

void TransferQueue::barrier(VkPipelineStageFlags from, VkPipelineStageFlags to,
                            VkAccessFlags access) noexcept {
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                  VK_ACCESS_TRANSFER_WRITE_BIT, access};
    vk_.CmdPipelineBarrier(open_->commands, from, to, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

void TransferQueue::set_layout(Texture& texture, VkImageLayout layout) noexcept {
    if (texture.layout == layout) return;
    if (texture.layout == resting_layout || texture.layout == VK_IMAGE_LAYOUT_UNDEFINED) {
        texture.next_in_transfer = std::exchange(in_transfer_, &texture);
    }
    const bool rests = layout == resting_layout;
    const VkImageMemoryBarrier barrier{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = rests ? VkAccessFlags{VK_ACCESS_SHADER_READ_BIT} : transfer_access,
        .oldLayout = std::exchange(texture.layout, layout),
        .newLayout = layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = texture.native.image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0,
                             VK_REMAINING_ARRAY_LAYERS}};
    vk_.CmdPipelineBarrier(open_->commands, transfer_stage, rests ? all_stages : transfer_stage, 0,
                           0, nullptr, 0, nullptr, 1, &barrier);
}

void TransferQueue::free_retired_before(std::uint64_t frame) noexcept {
    while (retired_.front() && retired_.front()->last_frame < frame) {
        free_object(vk_, retired_.pop());
    }
}

}  // namespace galley::vulkan
