#include <galley/pipeline/array.hpp>

#include "api/system.hpp"

namespace galley::pipeline::detail {

namespace {

// AddressSanitizer watches only the heap.
constexpr bool is_sanitized = __has_feature(address_sanitizer);

constexpr bool is_on_heap(std::size_t bytes) { return is_sanitized || bytes < os::huge_page; }

}  // namespace

// Large arrays are mapped on huge pages: faulting them in 4 KiB at a time costs more than most
// passes over them, and the heap would keep their memory after they are freed.
void* allocate_bulk(std::size_t bytes) {
    return is_on_heap(bytes) ? ::operator new(bytes) : os::map_huge_pages(bytes);
}

void free_bulk(void* memory, std::size_t bytes) noexcept {
    if (is_on_heap(bytes)) {
        ::operator delete(memory);
    } else {
        os::unmap_huge_pages(memory, bytes);
    }
}

}  // namespace galley::pipeline::detail
