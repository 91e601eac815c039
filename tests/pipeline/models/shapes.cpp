#include "shapes.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>

namespace galley::test {

using namespace pipeline;

MeshContent mesh_of(const std::vector<glm::vec3>& points,
                    const std::vector<std::uint32_t>& indices) {
    MeshContent mesh{.name = "shape"};
    mesh.positions.assign(points.begin(), points.end());
    GeometryContent& geometry = mesh.geometries.emplace_back();
    Array<std::uint32_t>& in_order = geometry.vertices.position_indices;
    in_order.resize(points.size());
    std::iota(in_order.begin(), in_order.end(), 0);
    geometry.indices = indices.empty() ? in_order : IndexCollection(indices.begin(), indices.end());
    return mesh;
}

MeshContent box(const glm::vec3& size) {
    std::vector<glm::vec3> points(8);
    for (std::size_t i = 0; i < 8; ++i) points[i] = size * glm::vec3(i >> 2U, i >> 1U & 1U, i & 1U);
    return mesh_of(points, {0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1,
                            2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3});
}

MeshContent terrain(std::uint32_t side) {
    std::mt19937 random(side);
    std::uniform_real_distribution<float> jitter(0.1F, 0.5F);
    std::vector<glm::vec3> points;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec2> uvs;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t at = 0; at < side * side; ++at) {
        const std::uint32_t row = at / side;
        const std::uint32_t column = at % side;
        const float x = (row + jitter(random)) / side;
        const float z = (column + jitter(random)) / side;
        points.emplace_back(x, 0.1F * (std::sin(5 * x) + std::sin(7 * z)), z);
        normals.push_back(
            glm::normalize(glm::vec3(-0.5F * std::cos(5 * x), 1, -0.7F * std::cos(7 * z))));
        uvs.emplace_back(x, z);
        if (row + 1 < side && column + 1 < side) {
            indices.insert(indices.end(),
                           {at, at + 1, at + side + 1, at, at + side + 1, at + side});
        }
    }
    MeshContent mesh = mesh_of(points, indices);
    set_channel(mesh, channel::normal, normals);
    set_channel(mesh, "uv0", uvs);
    return mesh;
}

void shuffle_triangles(GeometryContent& geometry) {
    const std::span triangles(
        reinterpret_cast<std::array<std::uint32_t, 3>*>(geometry.indices.data()),
        geometry.indices.size() / 3);
    std::ranges::shuffle(triangles, std::mt19937(1));
}

NodeId add_mesh(SceneContent& scene, MeshContent mesh, const Transform& transform,
                std::optional<NodeId> parent) {
    const NodeId node = scene.add_node(mesh.name, parent);
    scene[node].transform = transform;
    scene[node].mesh = scene.add(std::move(mesh));
    return node;
}

SceneContent scene_of(MeshContent mesh, const Transform& transform) {
    SceneContent scene;
    add_mesh(scene, std::move(mesh), transform);
    return scene;
}

MaterialId add_material(SceneContent& scene, const glm::vec3& color) {
    return scene.add(MaterialContent{.shading = BasicMaterialContent{.diffuse = color}});
}

}  // namespace galley::test
