// A large mesh is cut into compact regions that are ordered independently, on all cores. Only the
// vertices along the cuts are fetched twice, and none is stored twice.
#include <galley/pipeline/mesh_helpers.hpp>
#include <galley/pipeline/parallel.hpp>

#include "dom/corners.hpp"

#include <meshoptimizer.h>
#include <glm/common.hpp>

#include <algorithm>
#include <bit>
#include <vector>

namespace galley::pipeline {

namespace {

constexpr std::size_t region_triangles = 1U << 16U;
constexpr unsigned cache_size = 16;
constexpr std::uint32_t none = 0xffffffff;

using Region = std::uint16_t;

/// A k-d tree, balanced on a sample of the triangles.
class RegionTree {
public:
    RegionTree(const MeshContent& mesh, const GeometryContent& geometry) {
        const std::size_t triangles = geometry.indices.size() / 3;
        planes_.resize(std::bit_ceil(range_count(triangles, region_triangles)));
        std::vector<glm::vec3> sample;
        sample.reserve(triangles / sample_step + 1);
        for (std::size_t triangle = 0; triangle < triangles; triangle += sample_step) {
            const std::uint32_t vertex = geometry.indices[3 * triangle];
            sample.push_back(mesh.positions[geometry.vertices.position_indices[vertex]]);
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

/// Sorts the triangles by region, and returns where each region's indices start and the last's end.
std::vector<std::size_t> sort_into_regions(const MeshContent& mesh, GeometryContent& geometry) {
    const RegionTree tree(mesh, geometry);
    const std::size_t regions = tree.region_count();
    const Array<std::uint32_t>& position_indices = geometry.vertices.position_indices;
    Array<Region> of_vertex(position_indices.size());
    parallel_ranges(of_vertex.size(), 1U << 16U, [&](std::size_t begin, std::size_t end) {
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            of_vertex[vertex] = tree.region_of(mesh.positions[position_indices[vertex]]);
        }
    });

    const IndexCollection& indices = geometry.indices;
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
    geometry.indices = std::move(sorted);
    return starts;
}

/// Renumbers `indices` by first use, adding each new vertex's old number to `originals`.
/// `slot_of` finds the place, at first `none`, that keeps an old number's new one.
template <class SlotOf>
void renumber(std::span<std::uint32_t> indices, Array<std::uint32_t>& originals,
              const SlotOf& slot_of) {
    for (std::uint32_t& index : indices) {
        std::uint32_t& slot = slot_of(index);
        if (slot == none) {
            slot = static_cast<std::uint32_t>(originals.size());
            originals.push_back(index);
        }
        index = slot;
    }
}

/// Numbers the vertices of one index list after another, by first use.
struct FetchOrder {
    Array<std::uint32_t> numbers;
    Array<std::uint32_t> originals;

    explicit FetchOrder(std::size_t vertex_count) : numbers(vertex_count, none) {
        originals.reserve(vertex_count);
    }

    void add(std::span<std::uint32_t> indices) {
        renumber(indices, originals,
                 [&](std::uint32_t index) -> std::uint32_t& { return numbers[index]; });
    }
};

/// Renumbers indices that use a small part of many vertices, and returns the old numbers.
Array<std::uint32_t> renumber_sparse(std::span<std::uint32_t> indices) {
    Array<std::uint32_t> slots(std::bit_ceil(indices.size() + indices.size() / 4 + 2), none);
    Array<std::uint32_t> originals;
    originals.reserve(indices.size() / 4);
    const int shift = 64 - std::countr_zero(slots.size());
    renumber(indices, originals, [&](std::uint32_t index) -> std::uint32_t& {
        // Neighbouring indices go to neighbouring slots, which keeps the table in cache.
        for (std::size_t at = (index / 8 * 0x9e3779b97f4a7c15U >> shift) ^ (index % 8);; at += 9) {
            std::uint32_t& slot = slots[at & (slots.size() - 1)];
            if (slot == none || originals[slot] == index) return slot;
        }
    });
    return originals;
}

/// Renumbers the vertices by first use, and returns the old number of each.
Array<std::uint32_t> order_for_fetch(std::span<std::uint32_t> indices, std::size_t vertex_count) {
    FetchOrder order(vertex_count);
    order.add(indices);
    return std::move(order.originals);
}

Array<std::uint32_t> order_whole(GeometryContent& geometry) {
    IndexCollection& indices = geometry.indices;
    meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(),
                                geometry.vertices.size());
    return order_for_fetch(indices, geometry.vertices.size());
}

Array<std::uint32_t> order_by_region(const MeshContent& mesh, GeometryContent& geometry) {
    const std::vector<std::size_t> starts = sort_into_regions(mesh, geometry);
    const auto indices_of = [&](std::size_t region) {
        return std::span(geometry.indices)
            .subspan(starts[region], starts[region + 1] - starts[region]);
    };

    std::vector<Array<std::uint32_t>> vertices_of(starts.size() - 1);
    parallel_for(vertices_of.size(), [&](std::size_t region) {
        const std::span<std::uint32_t> indices = indices_of(region);
        const Array<std::uint32_t> originals = renumber_sparse(indices);
        // The adaptive optimiser loses up to 6% to the cuts, and takes three times as long.
        meshopt_optimizeVertexCacheFifo(indices.data(), indices.data(), indices.size(),
                                        originals.size(), cache_size);
        vertices_of[region] = order_for_fetch(indices, originals.size());
        for (std::uint32_t& vertex : vertices_of[region]) vertex = originals[vertex];
    });

    FetchOrder order(geometry.vertices.size());
    for (Array<std::uint32_t>& vertices : vertices_of) order.add(vertices);
    parallel_for(vertices_of.size(), [&](std::size_t region) {
        for (std::uint32_t& index : indices_of(region)) index = vertices_of[region][index];
    });
    return std::move(order.originals);
}

}  // namespace

void optimize_for_cache(const MeshContent& mesh, GeometryContent& geometry) {
    const bool is_slow_whole = geometry.indices.size() / 3 > region_triangles ||
                               has_hub(geometry.indices, geometry.vertices.size());
    geometry.vertices.gather(is_slow_whole ? order_by_region(mesh, geometry)
                                           : order_whole(geometry));
}

}  // namespace galley::pipeline
