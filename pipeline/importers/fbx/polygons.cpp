#include "importers/fbx/polygons.hpp"

#include "dom/disjoint_sets.hpp"
#include "importers/fbx/layer.hpp"

#include <galley/pipeline/limits.hpp>

#include <fmt/core.h>

#include <tuple>

namespace galley::pipeline::fbx {

namespace {

/// The side of a polygon that starts at `corner`.
struct EdgeUse {
    /// The positions at its ends, the lower one first.
    std::uint64_t edge;
    std::uint32_t corner;
};

Array<EdgeUse> sides_by_edge(const Polygons& polygons) {
    Array<EdgeUse> sides(polygons.positions.size());
    for (std::uint32_t corner = 0; corner < sides.size(); ++corner) {
        const auto [low, high] = std::minmax(polygons.positions[corner],
                                             polygons.positions[polygons.next_corner(corner)]);
        sides[corner] = {std::uint64_t{low} << 32U | high, corner};
    }
    std::ranges::sort(sides, {},
                      [](const EdgeUse& side) { return std::tie(side.edge, side.corner); });
    return sides;
}

/// Smooths across the edge that two sides share, whichever way each of them runs.
void join_sides(const Polygons& polygons, std::uint32_t first, std::uint32_t second,
                DisjointSets& corners) {
    for (const std::uint32_t one : {first, polygons.next_corner(first)}) {
        for (const std::uint32_t other : {second, polygons.next_corner(second)}) {
            if (polygons.positions[one] == polygons.positions[other]) corners.join(one, other);
        }
    }
}

}  // namespace

Polygons read_polygons(const Object& geometry) {
    const auto listed = geometry.record->array_of<std::int32_t>("PolygonVertexIndex");
    if (listed.size() > 3 * limits::triangles) {
        throw ContentError(geometry.identity(),
                           fmt::format("the mesh has more than {} triangles", limits::triangles));
    }
    Polygons polygons{.positions = Array<std::uint32_t>(listed.size()),
                      .owners = Array<std::uint32_t>(listed.size())};
    polygons.starts.reserve(listed.size() / 3 + 2);
    polygons.starts.push_back(0);
    // A polygon's last index is stored complemented, except by some exporters at the very end.
    for (std::uint32_t corner = 0; corner < listed.size(); ++corner) {
        const std::int32_t index = listed[corner];
        polygons.positions[corner] = index < 0 ? ~index : index;
        polygons.owners[corner] = static_cast<std::uint32_t>(polygons.size());
        if (index < 0 || corner + 1 == listed.size()) polygons.starts.push_back(corner + 1);
    }
    return polygons;
}

Array<std::uint32_t> read_smoothing_groups(const Object& geometry, const Polygons& polygons) {
    const Record* element = geometry.record->find("LayerElementSmoothing");
    if (element == nullptr) return {};
    const Layer<std::int32_t> layer(*element, "Smoothing");
    if (layer.empty()) return {};

    // By polygon the values are bit masks of groups; by edge they say which edges are soft.
    const bool by_edge = layer.mapping() == Mapping::edge;
    std::vector<bool> soft(polygons.positions.size());
    if (by_edge) {
        const auto edges = geometry.record->array_of<std::int32_t>("Edges");
        if (edges.empty()) return {};
        for (std::size_t edge = 0; edge < edges.size(); ++edge) {
            const auto corner = static_cast<std::uint32_t>(edges[edge]);
            if (corner < soft.size()) soft[corner] = layer.element(edge, 0) != 0;
        }
    }

    DisjointSets corners;
    corners.reset(polygons.positions.size());
    const Array<EdgeUse> sides = sides_by_edge(polygons);
    for (auto first = sides.begin(), last = first; first != sides.end(); first = last) {
        last = std::find_if(first, sides.end(),
                            [&](EdgeUse side) { return side.edge != first->edge; });
        const bool is_soft =
            std::any_of(first, last, [&](EdgeUse side) { return soft[side.corner]; });
        for (auto side = first + 1; side != last; ++side) {
            const std::uint32_t previous = side[-1].corner;
            const bool share_a_group = !by_edge && (layer.at(polygons, previous, 0) &
                                                    layer.at(polygons, side->corner, 0)) != 0;
            if (is_soft || share_a_group) join_sides(polygons, previous, side->corner, corners);
        }
    }
    Array<std::uint32_t> groups(sides.size());
    for (std::uint32_t corner = 0; corner < groups.size(); ++corner)
        groups[corner] = corners.root(corner);
    return groups;
}

}  // namespace galley::pipeline::fbx
