// Cuts a large triangle list into compact regions, which threads can work on independently.
#pragma once

#include <galley/pipeline/mesh_content.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace galley::pipeline {

struct Regions {
    IndexCollection indices;
    /// Where each region's indices start, and where the last's end.
    std::vector<std::size_t> starts;

    [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
    std::span<std::uint32_t> operator[](std::size_t region) {
        return {indices.data() + starts[region], indices.data() + starts[region + 1]};
    }
};

/// A region has up to about `region_triangles`, in their own order. It may have none.
Regions sort_into_regions(std::span<const std::uint32_t> indices,
                          std::span<const glm::vec3> positions,
                          std::span<const std::uint32_t> position_indices,
                          std::size_t region_triangles);

inline constexpr std::uint32_t unnumbered = 0xffffffff;

/// Renumbers `indices` by first use, adding each new vertex's old number to `originals`.
/// `slot_of` finds the place, at first `unnumbered`, that keeps an old number's new one.
template <class SlotOf>
void renumber(std::span<std::uint32_t> indices, Array<std::uint32_t>& originals,
              const SlotOf& slot_of) {
    for (std::uint32_t& index : indices) {
        std::uint32_t& slot = slot_of(index);
        if (slot == unnumbered) {
            slot = static_cast<std::uint32_t>(originals.size());
            originals.push_back(index);
        }
        index = slot;
    }
}

/// The same for indices that use a small part of many vertices. Returns the old numbers.
Array<std::uint32_t> renumber_sparse(std::span<std::uint32_t> indices);

}  // namespace galley::pipeline
