#pragma once

#include <galley/allocator.hpp>

#include <memory>
#include <new>
#include <utility>

namespace galley {

struct OwnedDeleter {
    Memory memory;

    template <class T>
    void operator()(T* object) noexcept {
        object->~T();
        memory = {};
    }
};

/// One object in an allocator's memory.
template <class T>
using Owned = std::unique_ptr<T, OwnedDeleter>;

/// Null when memory is short.
template <class T, class... Arguments>
[[nodiscard]] Owned<T> make_owned(Allocator& allocator, Arguments&&... arguments) noexcept {
    static_assert(alignof(T) <= Memory::alignment);
    auto memory = Memory::allocate(allocator, sizeof(T));
    if (!memory) return nullptr;
    T* object = new (memory->bytes().data()) T(std::forward<Arguments>(arguments)...);
    return Owned<T>(object, OwnedDeleter{std::move(*memory)});
}

}  // namespace galley
