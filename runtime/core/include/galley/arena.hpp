#pragma once

#include <galley/allocator.hpp>

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace galley {

/// Hands out memory from a few large allocations, and frees it all at once. Its objects are
/// destroyed with it, the latest first. For one thread at a time.
class Arena {
public:
    /// The first allocation has room for `expected_size` bytes.
    explicit Arena(Allocator& allocator, std::size_t expected_size = 1024) noexcept
        : allocator_(&allocator), next_page_size_(expected_size) {}
    Arena(Arena&& other) noexcept;
    Arena& operator=(Arena&&) = delete;
    ~Arena();

    /// Uninitialised, or null when memory is short. `alignment` is at most `Memory::alignment`.
    [[nodiscard]] std::byte* allocate(std::uint64_t size, std::size_t alignment) noexcept;

    /// Null when memory is short.
    template <class T, class... Arguments>
    [[nodiscard]] T* make(Arguments&&... arguments) noexcept {
        void* memory = allocate_for<T>(1);
        return memory ? new (memory) T(std::forward<Arguments>(arguments)...) : nullptr;
    }

    /// Points `items` at `count` value-initialised objects. False when memory is short.
    template <class T>
    [[nodiscard]] bool make_array(std::span<T>& items, std::size_t count) noexcept {
        items = {};
        if (count == 0) return true;
        T* first = static_cast<T*>(allocate_for<T>(count));
        if (!first) return false;
        for (std::size_t i = 0; i < count; ++i) new (static_cast<void*>(first + i)) T();
        items = {first, count};
        return true;
    }

    /// Bytes taken from the allocator.
    [[nodiscard]] std::size_t size() const noexcept { return size_; }

private:
    struct Page;
    struct Cleanup;
    using Destroy = void (*)(void* first, std::size_t count) noexcept;

    template <class T>
    void* allocate_for(std::size_t count) noexcept {
        static_assert(alignof(T) <= Memory::alignment);
        Destroy destroy = nullptr;
        if constexpr (!std::is_trivially_destructible_v<T>) {
            destroy = [](void* first, std::size_t remaining) noexcept {
                while (remaining > 0) static_cast<T*>(first)[--remaining].~T();
            };
        }
        return allocate_objects(count, sizeof(T), alignof(T), destroy);
    }
    void* allocate_objects(std::size_t count, std::size_t size, std::size_t alignment,
                           Destroy destroy) noexcept;
    std::byte* add_page(std::uint64_t size) noexcept;

    Allocator* allocator_;
    Page* pages_ = nullptr;
    Cleanup* cleanups_ = nullptr;
    std::span<std::byte> free_;
    std::size_t next_page_size_;
    std::size_t size_ = 0;
};

}  // namespace galley
