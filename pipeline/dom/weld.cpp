#include "dom/weld.hpp"

#include <galley/pipeline/mesh_helpers.hpp>

#include "dom/first_equals.hpp"

#include <functional>
#include <numeric>

namespace galley::pipeline {

namespace {

/// -0 and 0 are one value, and exporters write both.
std::uint32_t word_at(const VertexChannel& values, std::size_t index) {
    std::uint32_t word = 0;
    std::memcpy(&word, &values.data[4 * index], 4);
    return word == 0x80000000U && values.type <= ChannelType::float4 ? 0 : word;
}

std::optional<Array<std::uint32_t>> find_alike(const VertexContent& vertices,
                                               std::span<const VertexChannel* const> channels) {
    const Array<std::uint32_t>& positions = vertices.position_indices;
    // The usual large mesh has a position for each vertex, and then no two can be equal.
    if (std::ranges::adjacent_find(positions, std::greater_equal{}) == positions.end()) {
        return std::nullopt;
    }

    struct Column {
        const VertexChannel* values;
        std::size_t width;
    };
    std::vector<Column> columns;
    columns.reserve(channels.size());
    for (const VertexChannel* values : channels) columns.push_back({values, values->components()});

    const auto hash = [&](std::size_t vertex) {
        std::uint64_t result = hash_words(0, &positions[vertex], 4);
        for (const auto& [values, width] : columns) {
            for (std::size_t i = 0; i < width; ++i) {
                const std::uint32_t word = word_at(*values, vertex * width + i);
                result = hash_words(result, &word, 4);
            }
        }
        return result;
    };
    const auto equal = [&](std::size_t a, std::size_t b) {
        if (positions[a] != positions[b]) return false;
        for (const auto& [values, width] : columns) {
            for (std::size_t i = 0; i < width; ++i) {
                if (word_at(*values, a * width + i) != word_at(*values, b * width + i))
                    return false;
            }
        }
        return true;
    };
    return first_equals(vertices.size(), hash, equal);
}

}  // namespace

Array<std::uint32_t> first_alike(const VertexContent& vertices,
                                 std::span<const VertexChannel* const> channels) {
    if (auto first = find_alike(vertices, channels)) return std::move(*first);
    Array<std::uint32_t> themselves(vertices.size());
    std::iota(themselves.begin(), themselves.end(), 0);
    return themselves;
}

void remap(std::span<std::uint32_t> indices, std::span<const std::uint32_t> table) {
    parallel_ranges(indices.size(), 1U << 17U, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) indices[i] = table[indices[i]];
    });
}

bool merge_duplicate_positions(MeshContent& mesh) {
    // Adding 0 turns -0 into 0.
    const auto first = first_with_same_key(
        mesh.positions.size(), [&](std::size_t index) { return mesh.positions[index] + 0.0F; });
    if (!first) return false;
    for (GeometryContent& geometry : mesh.geometries) {
        remap(geometry.vertices.position_indices, *first);
    }
    return true;
}

bool merge_duplicate_vertices(GeometryContent& geometry) {
    std::vector<const VertexChannel*> channels;
    channels.reserve(geometry.vertices.channels.size());
    for (const VertexChannel& values : geometry.vertices.channels) channels.push_back(&values);
    const auto first = find_alike(geometry.vertices, channels);
    if (first) remap(geometry.indices, *first);
    return first.has_value();
}

void remove_unused_positions(MeshContent& mesh) {
    Array<std::uint8_t> used(mesh.positions.size(), 0);
    for (const GeometryContent& geometry : mesh.geometries) {
        for (const std::uint32_t index : geometry.vertices.position_indices) used[index] = 1;
    }
    if (!std::ranges::contains(used, 0)) return;

    Array<std::uint32_t> moved(used.size());
    std::uint32_t kept = 0;
    for (std::size_t index = 0; index < used.size(); ++index) {
        moved[index] = kept;
        mesh.positions[kept] = mesh.positions[index];
        kept += used[index];
    }
    mesh.positions.resize(kept);
    for (GeometryContent& geometry : mesh.geometries) {
        remap(geometry.vertices.position_indices, moved);
    }
}

}  // namespace galley::pipeline
