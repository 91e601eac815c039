// Small meshes and scenes whose right answers are known.
#pragma once

#include <galley/pipeline/scene_content.hpp>

#include <cstdint>
#include <vector>

namespace galley::test {

/// A position and a vertex for each point. With no indices, every three points are a triangle.
pipeline::MeshContent mesh_of(const std::vector<glm::vec3>& points,
                              const std::vector<std::uint32_t>& indices = {});

/// From the origin to `size`, with eight vertices and no normals.
pipeline::MeshContent box(const glm::vec3& size = glm::vec3(1));

/// A hilly unit square of `side` by `side` uneven points that faces up, with normals and `uv0`.
pipeline::MeshContent terrain(std::uint32_t side);

void shuffle_triangles(pipeline::GeometryContent& geometry);

template <class T>
void set_channel(pipeline::MeshContent& mesh, std::string_view name, const std::vector<T>& values) {
    const auto stored = mesh.geometries.at(0).vertices.add<T>(name);
    for (std::size_t i = 0; i < stored.size(); ++i) stored[i] = values.at(i);
}

/// Adds a node that has the mesh's name.
pipeline::NodeId add_mesh(pipeline::SceneContent& scene, pipeline::MeshContent mesh,
                          const pipeline::Transform& transform = {},
                          std::optional<pipeline::NodeId> parent = std::nullopt);

pipeline::SceneContent scene_of(pipeline::MeshContent mesh,
                                const pipeline::Transform& transform = {});

pipeline::MaterialId add_material(pipeline::SceneContent& scene, const glm::vec3& color);

}  // namespace galley::test
