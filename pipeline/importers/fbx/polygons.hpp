#pragma once

#include "importers/fbx/object_graph.hpp"

namespace galley::pipeline::fbx {

/// The faces of a mesh. Those with one or two corners are points and lines.
struct Polygons {
    /// For each corner, its position.
    Array<std::uint32_t> positions;
    /// For each corner, its polygon.
    Array<std::uint32_t> owners;
    /// For each polygon its first corner, and then the number of corners.
    Array<std::uint32_t> starts;

    [[nodiscard]] std::size_t size() const noexcept { return starts.size() - 1; }
    [[nodiscard]] std::uint32_t corner_count(std::size_t polygon) const noexcept {
        return starts[polygon + 1] - starts[polygon];
    }
    [[nodiscard]] std::uint32_t next_corner(std::uint32_t corner) const noexcept {
        return corner + 1 == starts[owners[corner] + 1] ? starts[owners[corner]] : corner + 1;
    }
};

/// The positions that it names are not checked yet.
Polygons read_polygons(const Object& geometry);

/// For each corner, a value that it shares with the corners at its position that the file smooths
/// it with. Empty if the file says nothing of smoothing.
Array<std::uint32_t> read_smoothing_groups(const Object& geometry, const Polygons& polygons);

}  // namespace galley::pipeline::fbx
