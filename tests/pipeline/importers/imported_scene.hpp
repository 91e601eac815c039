// Looking at what an importer made.
#pragma once

#include <galley/pipeline/scene_content.hpp>

#include "support/catch.hpp"
#include "support/memory_context.hpp"

#include <glm/geometric.hpp>

#include <array>
#include <initializer_list>

namespace galley::test {

using Triangle = std::array<glm::vec3, 3>;

template <class Importer>
pipeline::SceneContent import_valid(MemoryContext& context, const std::string& name,
                                    std::string_view bytes) {
    pipeline::SceneContent scene = context.import <Importer>(name, bytes);
    validate_scene(scene);
    return scene;
}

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

template <class T>
std::string bytes_of(std::initializer_list<T> values) {
    return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text;
}

/// A flat square of `side` by `side` unit quads, as OBJ text with no UVs or normals.
inline std::string grid_obj(int side) {
    std::string text;
    for (int i = 0; i < (side + 1) * (side + 1); ++i) {
        text +=
            "v " + std::to_string(i % (side + 1)) + " " + std::to_string(i / (side + 1)) + " 0\n";
    }
    for (int i = 0; i < side * side; ++i) {
        const int first = i / side * (side + 1) + i % side + 1;
        text += "f";
        for (const int step : {0, 1, side + 2, side + 1})
            text += " " + std::to_string(first + step);
        text += "\n";
    }
    return text;
}

}  // namespace galley::test
