#include <galley/pipeline/array.hpp>

#include <sys/mman.h>

#include <cstdint>

namespace galley::pipeline::detail {

namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20U;

constexpr std::size_t whole_pages(std::size_t bytes) {
    return (bytes + huge_page - 1) / huge_page * huge_page;
}

}  // namespace

// Large arrays are mapped on huge pages: faulting them in 4 KiB at a time costs more than most
// passes over them, and the heap would keep their memory after they are freed.
void* allocate_bulk(std::size_t bytes) {
    if (bytes < huge_page) return ::operator new(bytes);
    const std::size_t size = whole_pages(bytes);
    void* mapped =
        mmap(nullptr, size + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) throw std::bad_alloc();

    const auto address = reinterpret_cast<std::uintptr_t>(mapped);
    const std::size_t lead = whole_pages(address) - address;
    std::byte* start = static_cast<std::byte*>(mapped) + lead;
    if (lead != 0) munmap(mapped, lead);
    munmap(start + size, huge_page - lead);
#ifdef MADV_HUGEPAGE
    madvise(start, size, MADV_HUGEPAGE);
#endif
    return start;
}

void free_bulk(void* memory, std::size_t bytes) noexcept {
    if (bytes < huge_page) {
        ::operator delete(memory);
    } else {
        munmap(memory, whole_pages(bytes));
    }
}

}  // namespace galley::pipeline::detail
