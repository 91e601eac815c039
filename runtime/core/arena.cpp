#include <galley/arena.hpp>

#include <algorithm>
#include <limits>

namespace galley {

struct alignas(Memory::alignment) Arena::Page {
    /// Holds the page itself.
    Memory memory;
    Page* previous;
};

struct Arena::Cleanup {
    Cleanup* previous;
    Destroy destroy;
    void* first;
    std::size_t count;
};

namespace {

constexpr std::size_t largest_shared_page = 64 << 10;
constexpr std::uint64_t largest_request = std::numeric_limits<std::ptrdiff_t>::max();

}  // namespace

Arena::Arena(Arena&& other) noexcept
    : allocator_(other.allocator_),
      pages_(std::exchange(other.pages_, nullptr)),
      cleanups_(std::exchange(other.cleanups_, nullptr)),
      free_(std::exchange(other.free_, {})),
      next_page_size_(other.next_page_size_),
      size_(std::exchange(other.size_, 0)) {}

Arena::~Arena() {
    for (const Cleanup* cleanup = cleanups_; cleanup; cleanup = cleanup->previous) {
        cleanup->destroy(cleanup->first, cleanup->count);
    }
    while (pages_) {
        const Memory memory = std::move(pages_->memory);
        pages_ = pages_->previous;
    }
}

std::byte* Arena::allocate(std::uint64_t size, std::size_t alignment) noexcept {
    if (size > largest_request) return nullptr;
    std::size_t padding = -reinterpret_cast<std::uintptr_t>(free_.data()) & (alignment - 1);
    if (free_.empty() || size + padding > free_.size()) {
        if (size > next_page_size_ / 2 && pages_) return add_page(size);

        const auto page_size = std::max(static_cast<std::size_t>(size), next_page_size_);
        std::byte* page = add_page(page_size);
        if (!page) return nullptr;
        free_ = {page, page_size};
        padding = 0;
        next_page_size_ = std::min(page_size, largest_shared_page / 2) * 2;
    }
    std::byte* first = free_.data() + padding;
    free_ = free_.subspan(padding + static_cast<std::size_t>(size));
    return first;
}

void* Arena::allocate_objects(std::size_t count, std::size_t size, std::size_t alignment,
                              Destroy destroy) noexcept {
    if (count > largest_request / size) return nullptr;
    void* first = allocate(count * size, alignment);
    if (!first || !destroy) return first;

    void* cleanup = allocate(sizeof(Cleanup), alignof(Cleanup));
    if (!cleanup) return nullptr;
    cleanups_ = new (cleanup) Cleanup{cleanups_, destroy, first, count};
    return first;
}

std::byte* Arena::add_page(std::uint64_t size) noexcept {
    auto memory = Memory::allocate(*allocator_, sizeof(Page) + size);
    if (!memory) return nullptr;
    std::byte* first = memory->bytes().data();
    size_ += memory->size();
    pages_ = new (first) Page{std::move(*memory), pages_};
    return first + sizeof(Page);
}

}  // namespace galley
