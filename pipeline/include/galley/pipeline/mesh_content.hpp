#pragma once

#include <galley/pipeline/array.hpp>
#include <galley/pipeline/content_error.hpp>
#include <galley/pipeline/content_ids.hpp>
#include <galley/pipeline/vertex_content.hpp>

#include <glm/ext/vector_float3.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace galley::pipeline {

/// Three vertices for each triangle, counter-clockwise from the front.
using IndexCollection = Array<std::uint32_t>;

/// The source's rule for the normals that it leaves out.
enum class Smoothing : std::uint8_t {
    /// It has none: the `crease_angle` setting decides.
    by_crease_angle,
    /// Each triangle has its own normal.
    flat,
    /// Vertices share a normal where they have one position index and one value in
    /// `channel::smoothing_group`. A flat polygon gets a value of its own.
    by_group,
};

/// Triangles with one material.
struct GeometryContent {
    VertexContent vertices;
    IndexCollection indices;
    /// With none, the triangles get a plain white material.
    std::optional<MaterialId> material;
    Smoothing smoothing = Smoothing::by_crease_angle;

    void serialize(auto& archive) { archive(vertices, indices, material, smoothing); }
};

/// Sparse offsets. Entry i moves each vertex whose `channel::morph_row` is `rows[i]`.
struct MorphTargetContent {
    std::string name;
    float default_weight = 0;
    /// Ascending.
    Array<std::uint32_t> rows;
    Array<glm::vec3> position_deltas;
    /// One for each row, or empty.
    Array<glm::vec3> normal_deltas;

    void serialize(auto& archive) {
        archive(name, default_weight, rows, position_deltas, normal_deltas);
    }
};

/// A shape that any number of nodes may show. Its geometries share its positions.
struct MeshContent {
    std::string name;
    ContentIdentity identity;
    Array<glm::vec3> positions;
    std::vector<GeometryContent> geometries;
    std::vector<MorphTargetContent> morph_targets;

    void serialize(auto& archive) { archive(name, identity, positions, geometries, morph_targets); }
};

}  // namespace galley::pipeline
