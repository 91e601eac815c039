// Looking at what an importer made.
#pragma once

#include <galley/pipeline/scene_content.hpp>

#include "pipeline/importers/source_text.hpp"
#include "support/catch.hpp"

#include <glm/geometric.hpp>

#include <array>

namespace galley::test {

using Triangle = std::array<glm::vec3, 3>;
inline const Triangle unit_triangle{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};

/// In the scene's space, with no skin or morph target applied.
inline std::vector<Triangle> triangles_of(const pipeline::SceneContent& scene) {
    std::vector<Triangle> triangles;
    const auto transforms = absolute_transforms(scene);
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (!scene.nodes[node].mesh) continue;
        const pipeline::MeshContent& mesh = scene[*scene.nodes[node].mesh];
        for (const pipeline::GeometryContent& geometry : mesh.geometries) {
            for (std::size_t i = 0; i < geometry.indices.size(); ++i) {
                if (i % 3 == 0) triangles.emplace_back();
                const auto position = geometry.vertices.position_indices[geometry.indices[i]];
                triangles.back()[i % 3] =
                    transforms[node] * glm::dvec4(mesh.positions[position], 1);
            }
        }
    }
    return triangles;
}

/// The triangle's area, in the direction that it faces.
inline glm::vec3 area_vector(const Triangle& corners) {
    return glm::cross(corners[1] - corners[0], corners[2] - corners[0]) / 2.0F;
}

/// A channel's value at each corner of the geometry's triangles.
template <class T>
std::vector<T> at_corners(const pipeline::GeometryContent& geometry, std::string_view channel) {
    const std::span<const T> values = geometry.vertices.get<T>(channel);
    REQUIRE(values.size() == geometry.vertices.size());
    std::vector<T> corners;
    corners.reserve(geometry.indices.size());
    for (const std::uint32_t index : geometry.indices) corners.push_back(values[index]);
    return corners;
}

template <class Vector>
bool is_near(const Vector& a, const Vector& b) {
    return glm::length(a - b) < 1e-4F;
}

}  // namespace galley::test
