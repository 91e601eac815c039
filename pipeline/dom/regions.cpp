#include "dom/regions.hpp"

#include <galley/pipeline/parallel.hpp>

#include <glm/common.hpp>

#include <algorithm>
#include <bit>

namespace galley::pipeline {

namespace {

using Region = std::uint16_t;

/// A k-d tree, balanced on a sample of the triangles.
class RegionTree {
public:
    RegionTree(std::span<const std::uint32_t> indices, std::span<const glm::vec3> positions,
               std::span<const std::uint32_t> position_indices, std::size_t region_triangles) {
        const std::size_t triangles = indices.size() / 3;
        planes_.resize(std::bit_ceil(range_count(triangles, region_triangles)));
        std::vector<glm::vec3> sample;
        sample.reserve(triangles / sample_step + 1);
        for (std::size_t triangle = 0; triangle < triangles; triangle += sample_step) {
            const std::uint32_t vertex = indices[3 * triangle];
            sample.push_back(positions[position_indices[vertex]]);
        }
        split(1, sample);
    }

    [[nodiscard]] std::size_t region_count() const { return planes_.size(); }

    [[nodiscard]] Region region_of(const glm::vec3& point) const {
        const float* coordinates = &point.x;
        std::size_t node = 1;
        while (node < planes_.size()) {
            node = 2 * node + (coordinates[planes_[node].axis] < planes_[node].at ? 0 : 1);
        }
        return static_cast<Region>(node - planes_.size());
    }

private:
    static constexpr std::size_t sample_step = 251;

    struct Plane {
        int axis = 0;
        float at = 0;
    };

    void split(std::size_t node, std::span<glm::vec3> points) {
        if (node >= planes_.size() || points.empty()) return;
        glm::vec3 low = points[0];
        glm::vec3 high = low;
        for (const glm::vec3& point : points) {
            low = glm::min(low, point);
            high = glm::max(high, point);
        }
        const glm::vec3 size = high - low;
        const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
        const auto coordinate = [axis](const glm::vec3& point) { return point[axis]; };
        const auto middle = points.begin() + std::ssize(points) / 2;
        std::ranges::nth_element(points, middle, {}, coordinate);
        const float at = coordinate(*middle);
        planes_[node] = {axis, at};
        // By value, since where ties land is up to the standard library.
        const auto upper = std::ranges::partition(
            points, [&](const glm::vec3& point) { return coordinate(point) < at; });
        split(2 * node, {points.begin(), upper.begin()});
        split(2 * node + 1, {upper.begin(), upper.end()});
    }

    std::vector<Plane> planes_;
};

}  // namespace

Regions sort_into_regions(std::span<const std::uint32_t> indices,
                          std::span<const glm::vec3> positions,
                          std::span<const std::uint32_t> position_indices,
                          std::size_t region_triangles) {
    const RegionTree tree(indices, positions, position_indices, region_triangles);
    const std::size_t regions = tree.region_count();
    Array<Region> of_vertex(position_indices.size());
    parallel_ranges(of_vertex.size(), 1U << 16U, [&](std::size_t begin, std::size_t end) {
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            of_vertex[vertex] = tree.region_of(positions[position_indices[vertex]]);
        }
    });

    Array<Region> of_triangle(indices.size() / 3);
    const std::size_t grain = range_count(of_triangle.size(), 64);
    std::vector<std::vector<std::size_t>> cursors(range_count(of_triangle.size(), grain));
    parallel_ranges(of_triangle.size(), grain, [&](std::size_t begin, std::size_t end) {
        std::vector<std::size_t> counts(regions);
        for (std::size_t triangle = begin; triangle < end; ++triangle) {
            const std::uint32_t* corner = &indices[3 * triangle];
            of_triangle[triangle] =
                std::min({of_vertex[corner[0]], of_vertex[corner[1]], of_vertex[corner[2]]});
            counts[of_triangle[triangle]] += 3;
        }
        cursors[begin / grain] = std::move(counts);
    });

    std::vector<std::size_t> starts(regions + 1);
    for (std::size_t region = 0; region < regions; ++region) {
        std::size_t at = starts[region];
        for (auto& cursor : cursors) at += std::exchange(cursor[region], at);
        starts[region + 1] = at;
    }

    IndexCollection sorted(indices.size());
    parallel_ranges(of_triangle.size(), grain, [&](std::size_t begin, std::size_t end) {
        std::vector<std::size_t>& cursor = cursors[begin / grain];
        for (std::size_t triangle = begin; triangle < end; ++triangle) {
            std::size_t& at = cursor[of_triangle[triangle]];
            std::copy_n(&indices[3 * triangle], 3, &sorted[at]);
            at += 3;
        }
    });
    return {std::move(sorted), std::move(starts)};
}

Array<std::uint32_t> renumber_sparse(std::span<std::uint32_t> indices) {
    Array<std::uint32_t> slots(std::bit_ceil(indices.size() + indices.size() / 4 + 2), unnumbered);
    Array<std::uint32_t> originals;
    originals.reserve(indices.size() / 4);
    const int shift = 64 - std::countr_zero(slots.size());
    renumber(indices, originals, [&](std::uint32_t index) -> std::uint32_t& {
        // Neighbouring indices go to neighbouring slots, which keeps the table in cache.
        for (std::size_t at = (index / 8 * 0x9e3779b97f4a7c15U >> shift) ^ (index % 8);; at += 9) {
            std::uint32_t& slot = slots[at & (slots.size() - 1)];
            if (slot == unnumbered || originals[slot] == index) return slot;
        }
    });
    return originals;
}

}  // namespace galley::pipeline
