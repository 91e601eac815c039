#include "processors/model/merge_meshes.hpp"

#include <galley/pipeline/mesh_helpers.hpp>

#include "dom/for_each.hpp"
#include "dom/vertex_transform.hpp"
#include "processors/model/bounds.hpp"
#include "processors/model/vertex_plan.hpp"

#include <cstring>
#include <map>

namespace galley::pipeline {

namespace {

/// Where one geometry of one piece goes.
struct Slot {
    std::uint32_t geometry = 0;
    std::uint32_t first_vertex = 0;
    std::uint32_t first_index = 0;
};

struct Layout {
    /// For each geometry of each piece in turn.
    std::vector<Slot> slots;
    /// For each piece.
    std::vector<std::uint32_t> first_slots, first_positions;
};

/// Gives `whole` its geometries and channels, at their full size and uninitialised.
Layout lay_out(std::span<const MeshPiece> pieces, MeshContent& whole) {
    Layout layout;
    std::map<MaterialId, Slot> next_slots;
    std::uint32_t position_count = 0;
    for (const MeshPiece& piece : pieces) {
        layout.first_slots.push_back(static_cast<std::uint32_t>(layout.slots.size()));
        layout.first_positions.push_back(position_count);
        position_count += static_cast<std::uint32_t>(piece.mesh->positions.size());
        for (const GeometryContent& geometry : piece.mesh->geometries) {
            const auto [entry, is_new] = next_slots.try_emplace(
                *geometry.material, Slot{static_cast<std::uint32_t>(whole.geometries.size())});
            if (is_new) whole.geometries.push_back({.material = geometry.material});
            Slot& next = entry->second;
            layout.slots.push_back(next);
            next.first_vertex += static_cast<std::uint32_t>(geometry.vertices.size());
            next.first_index += static_cast<std::uint32_t>(geometry.indices.size());

            VertexContent& vertices = whole.geometries[next.geometry].vertices;
            for (const VertexChannel& values : geometry.vertices.channels) {
                // Another node may show the same mesh with a skin.
                if (channel::is_set_of(values.name, "joints") ||
                    channel::is_set_of(values.name, "weights"))
                    continue;
                const VertexChannel* known = vertices.find(values.name);
                if (known != nullptr) known->expect_type(values.type);
                if (known == nullptr) vertices.channels.push_back({values.name, values.type});
            }
        }
    }
    whole.positions.resize(position_count);
    for (const auto& [material, end] : next_slots) {
        GeometryContent& geometry = whole.geometries[end.geometry];
        geometry.indices.resize(end.first_index);
        geometry.vertices.position_indices.resize(end.first_vertex);
        for (VertexChannel& values : geometry.vertices.channels)
            values.data.resize(end.first_vertex * values.stride());
    }
    return layout;
}

void copy_channel(const VertexContent& piece, const VertexTransform& move, VertexChannel& whole,
                  std::size_t first) {
    const VertexChannel* own = piece.find(whole.name);
    const std::size_t stride = whole.stride();
    if (own == nullptr) {
        const glm::vec4 fallback = default_value(whole.name);
        for (std::size_t vertex = first; vertex < first + piece.size(); ++vertex)
            std::memcpy(&whole.data[vertex * stride], &fallback, stride);
    } else if (whole.name == channel::normal) {
        std::ranges::transform(own->values<glm::vec3>(), &whole.values<glm::vec3>()[first],
                               [&](const glm::vec3& normal) { return move.normal(normal); });
    } else if (whole.name == channel::tangent) {
        std::ranges::transform(own->values<glm::vec4>(), &whole.values<glm::vec4>()[first],
                               [&](const glm::vec4& tangent) { return move.tangent(tangent); });
    } else {
        std::memcpy(&whole.data[first * stride], own->data.data(), own->data.size());
    }
}

/// Returns the piece's largest extent.
double copy_piece(const MeshPiece& piece, std::uint32_t first_position, const Slot* slot,
                  MeshContent& whole) {
    const VertexTransform move(piece.transform);
    Box box;
    glm::vec3* position = &whole.positions[first_position];
    for (const glm::vec3& own : piece.mesh->positions) box.add(*position++ = move.position(own));

    const std::size_t second = move.handedness < 0 ? 2 : 1;
    for (const GeometryContent& geometry : piece.mesh->geometries) {
        const Slot at = *slot++;
        GeometryContent& merged = whole.geometries[at.geometry];
        std::ranges::transform(geometry.vertices.position_indices,
                               &merged.vertices.position_indices[at.first_vertex],
                               [&](std::uint32_t index) { return first_position + index; });
        for (VertexChannel& values : merged.vertices.channels)
            copy_channel(geometry.vertices, move, values, at.first_vertex);
        std::uint32_t* index = &merged.indices[at.first_index];
        for (std::size_t i = 0; i < geometry.indices.size(); i += 3) {
            for (const std::size_t corner : {i, i + second, i + 3 - second})
                *index++ = at.first_vertex + geometry.indices[corner];
        }
    }
    return box.largest_extent();
}

/// The pieces keep their own order, unless they turn out to share vertices.
void weld_pieces(MeshContent& mesh) {
    const bool touch = merge_duplicate_positions(mesh);
    for_each_geometry(mesh, [&](std::size_t index) {
        GeometryContent& geometry = mesh.geometries[index];
        if (geometry.vertices.find(channel::tangent) != nullptr)
            calculate_tangents(mesh, geometry, 0);
        if (touch && merge_duplicate_vertices(geometry)) optimize_for_cache(mesh, geometry);
    });
    if (touch) remove_unused_positions(mesh);
}

}  // namespace

MergedMesh merge_meshes(std::span<const MeshPiece> pieces) {
    MergedMesh merged;
    const Layout layout = lay_out(pieces, merged.mesh);
    std::vector<double> extents(pieces.size());
    const auto position_count = [&](std::size_t i) { return pieces[i].mesh->positions.size(); };
    for_each_batched(pieces.size(), position_count, [&](std::size_t i) {
        extents[i] = copy_piece(pieces[i], layout.first_positions[i],
                                &layout.slots[layout.first_slots[i]], merged.mesh);
    });
    merged.least_extent = std::ranges::min(extents);
    weld_pieces(merged.mesh);
    return merged;
}

}  // namespace galley::pipeline
