#pragma once

#include "objects.hpp"
#include "staging_ring.hpp"

namespace galley::vulkan {

/// Records copies into batches, submits them, and learns from their fences what can be freed.
///
/// The game submits a frame's commands after that frame's batch. So it is the fence of the next
/// frame's batch which shows that the GPU is done with them.
class TransferQueue {
public:
    explicit TransferQueue(Context& vk) noexcept : vk_(vk), staging_(vk) {}
    TransferQueue(const TransferQueue&) = delete;
    TransferQueue& operator=(const TransferQueue&) = delete;
    ~TransferQueue();

    Result<> start() noexcept;
    Result<std::span<std::byte>> lend(VkDeviceSize size) noexcept;
    void end_loan() noexcept { staging_.end_loan(); }

    /// Has the batch give a new texture its resting layout, whether or not it is ever written.
    Result<> adopt(Texture& texture) noexcept;
    Result<> write(Buffer& buffer, VkDeviceSize offset, std::span<const std::byte> bytes) noexcept;
    Result<> write(Texture& texture, const TextureRegion& region,
                   std::span<const std::byte> bytes) noexcept;
    Result<> read(const Buffer& buffer, VkDeviceSize offset, std::span<std::byte> bytes) noexcept;
    Result<> read(Texture& texture, const TextureRegion& region,
                  std::span<std::byte> bytes) noexcept;

    /// Frees `object` once no frame can be using it.
    void retire(Object* object) noexcept;
    Result<> end_frame() noexcept;
    Result<> finish() noexcept;
    /// Frees what the GPU is done with, and notices a loss. It never waits.
    Result<> poll() noexcept;

private:
    struct Batch {
        VkCommandBuffer commands;
        VkFence fence;
        BatchNumber number;
        /// Frames before this one were on the queue ahead of the batch.
        std::uint64_t frame;
        Batch* next;
    };

    Result<> open() noexcept;
    Result<> add_spare_batch() noexcept;
    /// Empties a ring that is too full for `size` more bytes, if the game allows that.
    Result<> make_room(VkDeviceSize size) noexcept;
    Result<Staged> stage(std::span<const std::byte> bytes, VkDeviceSize alignment) noexcept;
    Result<Staged> begin_read(VkDeviceSize size) noexcept;
    Result<> end_read(const Staged& staged, std::span<std::byte> bytes) noexcept;
    Result<> submit(std::uint64_t frame) noexcept;
    Result<> drain() noexcept;
    void order_write(WriteMark& mark, std::uint64_t start, std::uint64_t end) noexcept;
    void barrier(VkPipelineStageFlags from, VkPipelineStageFlags to, VkAccessFlags access) noexcept;
    void set_layout(Texture& texture, VkImageLayout layout) noexcept;
    void free_retired_before(std::uint64_t frame) noexcept;

    Context& vk_;
    StagingRing staging_;
    VkCommandPool pool_ = VK_NULL_HANDLE;
    /// Always signalled, unless the device is lost.
    VkFence probe_ = VK_NULL_HANDLE;
    Batch* open_ = nullptr;
    Queue<Batch> running_;
    Queue<Batch> spare_;
    Queue<Object> retired_;
    Texture* in_transfer_ = nullptr;
    BatchNumber last_batch_ = 0;
    std::uint64_t frame_ = 0;
};

}  // namespace galley::vulkan
