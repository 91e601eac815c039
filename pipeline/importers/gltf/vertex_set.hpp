#pragma once

#include <galley/pipeline/mesh_content.hpp>

#include "importers/gltf/draco.hpp"

namespace galley::pipeline::gltf {

/// What a primitive's `attributes` and `targets` hold: one position for each vertex.
struct VertexSet {
    Array<glm::vec3> positions;
    /// Position i belongs to vertex i.
    VertexContent vertices;
    /// A row is a vertex.
    std::vector<MorphTargetContent> targets;

    /// The set of the vertices `chosen`, which ascend.
    [[nodiscard]] VertexSet subset(std::span<const std::uint32_t> chosen) const;
};

/// `draco` holds those of the primitive's attributes that are compressed.
VertexSet read_vertex_set(const Document& document, const Json& primitive, const DracoMesh& draco);

}  // namespace galley::pipeline::gltf
