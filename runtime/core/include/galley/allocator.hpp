#pragma once

#include <galley/result.hpp>

#include <cstddef>
#include <span>
#include <utility>

namespace galley {

/// Where the runtime gets system memory. Called from any thread that calls the runtime.
class Allocator {
public:
    /// Null when memory is short. `alignment` is a power of two.
    virtual void* allocate(std::size_t size, std::size_t alignment) noexcept = 0;
    /// Takes the size and alignment that `allocate` was given.
    virtual void deallocate(void* memory, std::size_t size, std::size_t alignment) noexcept = 0;

protected:
    ~Allocator() = default;
};

/// The C++ free store.
[[nodiscard]] Allocator& default_allocator() noexcept;

inline constexpr Error out_of_memory{ErrorCode::out_of_memory, "out of memory"};

/// Owns uninitialised bytes from an allocator, which must outlive it.
class Memory {
public:
    static constexpr std::size_t alignment = 16;

    Memory() noexcept = default;
    Memory(Memory&& other) noexcept
        : allocator_(other.allocator_), bytes_(std::exchange(other.bytes_, {})) {}
    Memory& operator=(Memory other) noexcept {
        std::swap(allocator_, other.allocator_);
        std::swap(bytes_, other.bytes_);
        return *this;
    }
    ~Memory();

    static Result<Memory> allocate(Allocator& allocator, std::uint64_t size) noexcept;

    [[nodiscard]] std::span<std::byte> bytes() const noexcept { return bytes_; }
    [[nodiscard]] std::size_t size() const noexcept { return bytes_.size(); }

    /// The bytes as items of a plain type.
    template <class T>
    [[nodiscard]] std::span<T> as() const noexcept {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers.
        return {reinterpret_cast<T*>(bytes_.data()), bytes_.size() / sizeof(T)};
    }

private:
    Allocator* allocator_ = nullptr;
    std::span<std::byte> bytes_;
};

}  // namespace galley
