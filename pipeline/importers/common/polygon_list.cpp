#include "importers/common/polygon_list.hpp"

#include <galley/pipeline/parallel.hpp>
#include <galley/pipeline/triangulate.hpp>

#include <algorithm>
#include <vector>

namespace galley::pipeline {

namespace {

void mark_quads(VertexContent& vertices, std::span<const std::uint32_t> sizes,
                std::span<const std::uint32_t> corners) {
    if (vertices.find(channel::uv(0)) == nullptr || !std::ranges::contains(sizes, 4U)) return;
    const auto marks = vertices.add<std::uint32_t>(channel::in_quad);
    std::ranges::fill(marks, 0);
    for (const std::uint32_t size : sizes) {
        for (std::size_t i = 0; size == 4 && i < 4; ++i) marks[corners[i]] = 1;
        corners = corners.subspan(size);
    }
}

}  // namespace

IndexCollection triangulate_polygons(std::span<const glm::vec3> positions, VertexContent& vertices,
                                     std::span<const std::uint32_t> sizes,
                                     IndexCollection corners) {
    if (corners.size() == 3 * sizes.size()) return corners;
    mark_quads(vertices, sizes, corners);

    constexpr std::size_t grain = 16384;
    std::vector<std::size_t> first_corners(range_count(sizes.size(), grain) + 1);
    for (std::size_t polygon = 0, corner = 0; polygon < sizes.size(); ++polygon) {
        corner += sizes[polygon];
        first_corners[polygon / grain + 1] = corner;
    }

    IndexCollection triangles(3 * (corners.size() - 2 * sizes.size()));
    parallel_ranges(sizes.size(), grain, [&](std::size_t begin, std::size_t end) {
        std::vector<std::uint32_t> outline;
        std::size_t corner = first_corners[begin / grain];
        for (std::size_t polygon = begin; polygon < end; corner += sizes[polygon++]) {
            outline.resize(sizes[polygon]);
            for (std::size_t i = 0; i < outline.size(); ++i) {
                outline[i] = vertices.position_indices[corners[corner + i]];
            }
            const auto filling =
                std::span(triangles).subspan(3 * (corner - 2 * polygon), 3 * (outline.size() - 2));
            triangulate_polygon(positions, outline, filling);
            for (std::uint32_t& index : filling) index = corners[corner + index];
        }
    });
    return triangles;
}

}  // namespace galley::pipeline
