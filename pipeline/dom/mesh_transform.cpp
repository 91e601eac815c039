#include <galley/pipeline/mesh_helpers.hpp>

#include "dom/vertex_transform.hpp"

#include <utility>

namespace galley::pipeline {

void swap_winding_order(MeshContent& mesh) {
    for (GeometryContent& geometry : mesh.geometries) {
        for (std::size_t i = 0; i < geometry.indices.size(); i += 3) {
            std::swap(geometry.indices[i + 1], geometry.indices[i + 2]);
        }
    }
}

void transform_mesh(MeshContent& mesh, const glm::dmat4& transform) {
    const VertexTransform move(transform);
    for (glm::vec3& position : mesh.positions) position = move.position(position);
    for (GeometryContent& geometry : mesh.geometries) {
        for (glm::vec3& normal : geometry.vertices.get<glm::vec3>(channel::normal))
            normal = move.normal(normal);
        for (glm::vec4& tangent : geometry.vertices.get<glm::vec4>(channel::tangent))
            tangent = move.tangent(tangent);
    }
    for (MorphTargetContent& target : mesh.morph_targets) {
        for (glm::vec3& delta : target.position_deltas) delta = move.linear * glm::dvec3(delta);
        for (glm::vec3& delta : target.normal_deltas) delta = move.for_normals * glm::dvec3(delta);
    }
    if (move.handedness < 0) swap_winding_order(mesh);
}

}  // namespace galley::pipeline
