#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace galley::pipeline {

namespace detail {

void* allocate_bulk(std::size_t bytes);
void free_bulk(void* memory, std::size_t bytes) noexcept;

template <class T>
struct BulkAllocator {
    using value_type = T;

    BulkAllocator() = default;
    template <class U>
    explicit BulkAllocator(const BulkAllocator<U>& /*stateless*/) noexcept {}

    T* allocate(std::size_t count) { return static_cast<T*>(allocate_bulk(count * sizeof(T))); }
    void deallocate(T* items, std::size_t count) noexcept { free_bulk(items, count * sizeof(T)); }
    template <class U>
    void construct(U* item) noexcept {
        ::new (static_cast<void*>(item)) U;
    }

    bool operator==(const BulkAllocator&) const = default;
};

}  // namespace detail

/// A vector for bulk data. `Array<T>(n)` and `resize(n)` leave plain items uninitialised, so that
/// the threads that fill them are the first to touch the memory; `Array<T>(n, value)` fills.
template <class T>
using Array = std::vector<T, detail::BulkAllocator<T>>;

using Bytes = Array<std::byte>;

}  // namespace galley::pipeline
