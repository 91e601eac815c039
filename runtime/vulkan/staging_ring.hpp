#pragma once

#include "objects.hpp"

namespace galley::vulkan {

/// Bytes that both the CPU and the GPU can reach.
struct Staged {
    VkBuffer buffer = VK_NULL_HANDLE;
    VkDeviceSize offset = 0;
    std::span<std::byte> bytes;
};

/// Mapped pages, which are filled in turn and reused once the GPU has read them. A ring that is
/// full gains a page, since waiting would need a submit that only the game may ask for.
class StagingRing {
public:
    explicit StagingRing(Context& vk) noexcept : vk_(vk) {}
    StagingRing(const StagingRing&) = delete;
    StagingRing& operator=(const StagingRing&) = delete;
    ~StagingRing();

    /// Bytes, aligned to 16, that last until `batch` has run.
    Result<Staged> take(VkDeviceSize size, BatchNumber batch) noexcept;
    /// `bytes` for `batch` to read: in place if they are on loan and so aligned, else a copy.
    Result<Staged> stage(std::span<const std::byte> bytes, VkDeviceSize alignment,
                         BatchNumber batch) noexcept;

    Result<std::span<std::byte>> lend(VkDeviceSize size) noexcept;
    void end_loan() noexcept { loan_page_ = nullptr; }

    /// Whether taking `size` bytes would grow the ring past its size, while a batch holds pages.
    [[nodiscard]] bool is_too_full_for(VkDeviceSize size) const noexcept;
    [[nodiscard]] bool is_on_loan(std::span<const std::byte> bytes) const noexcept;

    /// Notes that batches up to `completed` have run, and shrinks a ring that grew.
    void reclaim(BatchNumber completed) noexcept;

private:
    struct Page {
        Buffer* buffer;
        VkDeviceSize size;
        VkDeviceSize used;
        BatchNumber last_batch;
        Page* next;
    };

    [[nodiscard]] bool is_idle(const Page* page) const noexcept;
    Result<> turn_page(VkDeviceSize size) noexcept;
    void free_oldest() noexcept;

    Context& vk_;
    /// From the oldest to the one being filled.
    Queue<Page> pages_;
    VkDeviceSize total_size_ = 0;
    BatchNumber completed_ = 0;
    Page* loan_page_ = nullptr;
    Staged loan_;
};

}  // namespace galley::vulkan
