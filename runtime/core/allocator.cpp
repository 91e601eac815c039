#include <galley/allocator.hpp>

#include <limits>
#include <new>

namespace galley {
namespace {

class FreeStore final : public Allocator {
public:
    void* allocate(std::size_t size, std::size_t alignment) noexcept override {
        return ::operator new(size, std::align_val_t{alignment}, std::nothrow);
    }
    void deallocate(void* memory, std::size_t /*size*/, std::size_t alignment) noexcept override {
        ::operator delete(memory, std::align_val_t{alignment});
    }
};

}  // namespace

Allocator& default_allocator() noexcept {
    static constinit FreeStore stateless;
    return stateless;
}

Memory::~Memory() {
    if (!bytes_.empty()) allocator_->deallocate(bytes_.data(), bytes_.size(), alignment);
}

Result<Memory> Memory::allocate(Allocator& allocator, std::uint64_t size) noexcept {
    Memory memory;
    if (size == 0) return memory;
    if (size > std::uint64_t{std::numeric_limits<std::ptrdiff_t>::max()}) return out_of_memory;

    void* first = allocator.allocate(static_cast<std::size_t>(size), alignment);
    if (!first) return out_of_memory;
    memory.allocator_ = &allocator;
    memory.bytes_ = {static_cast<std::byte*>(first), static_cast<std::size_t>(size)};
    return memory;
}

}  // namespace galley
