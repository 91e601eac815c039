#include "staging_ring.hpp"

#include <algorithm>
#include <cstring>

namespace galley::vulkan {

namespace {

/// Very large if `to` starts before `from`.
std::uintptr_t distance(std::span<const std::byte> from, std::span<const std::byte> to) noexcept {
    return reinterpret_cast<std::uintptr_t>(to.data()) -
           reinterpret_cast<std::uintptr_t>(from.data());
}

}  // namespace

StagingRing::~StagingRing() {
    while (pages_.front()) free_oldest();
}

Result<Staged> StagingRing::take(VkDeviceSize size, BatchNumber batch) noexcept {
    if (is_idle(pages_.back())) pages_.back()->used = 0;
    if (!pages_.back() || size > pages_.back()->size - pages_.back()->used) {
        if (auto turned = turn_page(size); !turned) return turned.error();
    }
    Page& page = *pages_.back();
    const VkDeviceSize offset = std::exchange(page.used, align_up(page.used + size, 16));
    page.last_batch = std::max(page.last_batch, batch);
    return Staged{page.buffer->buffer,
                  offset,
                  {page.buffer->allocation.mapped + offset, static_cast<std::size_t>(size)}};
}

Result<Staged> StagingRing::stage(std::span<const std::byte> bytes, VkDeviceSize alignment,
                                  BatchNumber batch) noexcept {
    const std::uintptr_t start = distance(loan_.bytes, bytes);
    if (is_on_loan(bytes) && start % alignment == 0) {
        loan_page_->last_batch = batch;
        return Staged{loan_.buffer, loan_.offset + start, loan_.bytes.subspan(start, bytes.size())};
    }
    const auto staged = take(bytes.size(), batch);
    if (staged) std::memcpy(staged->bytes.data(), bytes.data(), bytes.size());
    return staged;
}

Result<std::span<std::byte>> StagingRing::lend(VkDeviceSize size) noexcept {
    const auto staged = take(size, 0);
    if (!staged) return staged.error();
    loan_ = *staged;
    loan_page_ = pages_.back();
    return loan_.bytes;
}

bool StagingRing::is_too_full_for(VkDeviceSize size) const noexcept {
    const Page* newest = pages_.back();
    return newest && size > newest->size - newest->used && total_size_ + size > vk_.staging_size &&
           pages_.front()->last_batch > completed_;
}

bool StagingRing::is_on_loan(std::span<const std::byte> bytes) const noexcept {
    return loan_page_ && distance(loan_.bytes, bytes) < loan_.bytes.size();
}

void StagingRing::reclaim(BatchNumber completed) noexcept {
    completed_ = completed;
    while (total_size_ > vk_.staging_size && is_idle(pages_.front())) free_oldest();
}

bool StagingRing::is_idle(const Page* page) const noexcept {
    return page && page != loan_page_ && page->last_batch <= completed_;
}

Result<> StagingRing::turn_page(VkDeviceSize size) noexcept {
    while (is_idle(pages_.front()) && pages_.front()->size < size) free_oldest();
    if (is_idle(pages_.front())) {
        pages_.push(pages_.pop());
        pages_.back()->used = 0;
        return {};
    }

    constexpr VkDeviceSize pages_in_ring = 4;
    size = align_up(std::max({size, vk_.staging_size / pages_in_ring, VkDeviceSize{1}}), 16);
    const auto buffer = make_buffer(vk_, size, 0, VulkanMemoryUse::staging);
    if (!buffer) return buffer.error();
    auto* page = vk_.make<Page>();
    if (!page) {
        free_object(vk_, *buffer);
        return out_of_memory;
    }
    page->buffer = *buffer;
    page->size = size;
    pages_.push(page);
    total_size_ += size;
    return {};
}

void StagingRing::free_oldest() noexcept {
    Page* page = pages_.pop();
    total_size_ -= page->size;
    free_object(vk_, page->buffer);
    vk_.unmake(page);
}

}  // namespace galley::vulkan
