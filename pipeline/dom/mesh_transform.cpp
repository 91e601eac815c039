#include <galley/pipeline/mesh_helpers.hpp>

#include "dom/directions.hpp"

#include <glm/ext/matrix_double3x3.hpp>
#include <glm/matrix.hpp>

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
    const glm::dmat3 linear(transform);
    const double handedness = glm::determinant(linear) < 0 ? -1 : 1;
    // The cofactors turn normals as the inverse transpose does, and exist for a flattening too.
    glm::dmat3 for_normals(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                           glm::cross(linear[0], linear[1]));
    const double size = std::max(
        {glm::length(for_normals[0]), glm::length(for_normals[1]), glm::length(for_normals[2])});
    for_normals = size > 0 ? for_normals * (handedness / size) : glm::dmat3(1);

    for (glm::vec3& position : mesh.positions) position = transform * glm::dvec4(position, 1);
    for (GeometryContent& geometry : mesh.geometries) {
        for (glm::vec3& normal : geometry.vertices.get<glm::vec3>(channel::normal)) {
            normal = unit_or_zero(for_normals * glm::dvec3(normal));
        }
        for (glm::vec4& tangent : geometry.vertices.get<glm::vec4>(channel::tangent)) {
            tangent = glm::vec4(unit_or_zero(linear * glm::dvec3(tangent)), tangent.w * handedness);
        }
    }
    for (MorphTargetContent& target : mesh.morph_targets) {
        for (glm::vec3& delta : target.position_deltas) delta = linear * glm::dvec3(delta);
        for (glm::vec3& delta : target.normal_deltas) delta = for_normals * glm::dvec3(delta);
    }
    if (handedness < 0) swap_winding_order(mesh);
}

}  // namespace galley::pipeline
