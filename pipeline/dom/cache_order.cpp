// A large mesh is cut into compact regions that are ordered independently, on all cores. Only the
// vertices along the cuts are fetched twice, and none is stored twice.
#include <galley/pipeline/mesh_helpers.hpp>
#include <galley/pipeline/parallel.hpp>

#include "dom/corners.hpp"
#include "dom/regions.hpp"

#include <meshoptimizer.h>

#include <vector>

namespace galley::pipeline {

namespace {

constexpr std::size_t triangles_per_region = 1U << 16U;
constexpr unsigned cache_size = 16;

/// Numbers the vertices of one index list after another, by first use.
struct FetchOrder {
    Array<std::uint32_t> numbers;
    Array<std::uint32_t> originals;

    explicit FetchOrder(std::size_t vertex_count) : numbers(vertex_count, unnumbered) {
        originals.reserve(vertex_count);
    }

    void add(std::span<std::uint32_t> indices) {
        renumber(indices, originals,
                 [&](std::uint32_t index) -> std::uint32_t& { return numbers[index]; });
    }
};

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
    Regions regions = sort_into_regions(geometry.indices, mesh.positions,
                                        geometry.vertices.position_indices, triangles_per_region);
    geometry.indices = IndexCollection();

    std::vector<Array<std::uint32_t>> vertices_of(regions.size());
    parallel_for(vertices_of.size(), [&](std::size_t region) {
        const std::span<std::uint32_t> indices = regions[region];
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
        for (std::uint32_t& index : regions[region]) index = vertices_of[region][index];
    });
    geometry.indices = std::move(regions.indices);
    return std::move(order.originals);
}

}  // namespace

void optimize_for_cache(const MeshContent& mesh, GeometryContent& geometry) {
    const bool is_slow_whole = geometry.indices.size() / 3 > triangles_per_region ||
                               has_hub(geometry.indices, geometry.vertices.size());
    geometry.vertices.gather(is_slow_whole ? order_by_region(mesh, geometry)
                                           : order_whole(geometry));
}

}  // namespace galley::pipeline
