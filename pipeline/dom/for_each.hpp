// Parallel loops over a scene, in batches that are worth a thread.
#pragma once

#include <galley/pipeline/parallel.hpp>
#include <galley/pipeline/scene_content.hpp>

#include <cstddef>
#include <vector>

namespace galley::pipeline {

/// Calls `body(i)` for each i below `count`. `corners(i)` says how much work that is.
template <class Corners, class Body>
void for_each_batched(std::size_t count, const Corners& corners, const Body& body) {
    constexpr std::size_t batch_corners = 30'000;
    constexpr std::size_t item_overhead = 30;
    std::vector<std::size_t> starts;
    std::size_t filled = batch_corners;
    for (std::size_t i = 0; i < count; ++i) {
        if (filled >= batch_corners) {
            starts.push_back(i);
            filled = 0;
        }
        filled += corners(i) + item_overhead;
    }
    starts.push_back(count);
    parallel_for(starts.size() - 1, [&](std::size_t batch) {
        for (std::size_t i = starts[batch]; i < starts[batch + 1]; ++i) body(i);
    });
}

/// Calls `body(index)` for each mesh.
template <class Body>
void for_each_mesh(const SceneContent& scene, const Body& body) {
    const auto corners = [&](std::size_t mesh) {
        std::size_t count = 0;
        for (const GeometryContent& geometry : scene.meshes[mesh].geometries)
            count += geometry.indices.size();
        return count;
    };
    for_each_batched(scene.meshes.size(), corners, body);
}

/// Calls `body(index)` for each geometry.
template <class Body>
void for_each_geometry(const MeshContent& mesh, const Body& body) {
    for_each_batched(
        mesh.geometries.size(), [&](std::size_t i) { return mesh.geometries[i].indices.size(); },
        body);
}

}  // namespace galley::pipeline
