#include "processors/model/meshlets.hpp"

#include <galley/pipeline/parallel.hpp>

#include "dom/corners.hpp"
#include "processors/model/patches.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

namespace galley::pipeline {

namespace {

/// Brings `points` within the unit cube by a power of two, and returns the exponent that undoes it.
/// meshoptimizer squares areas in floats, and aborts if one overflows.
int shrink_to_unit(std::span<glm::vec3> points) {
    float largest = 1e-30F;
    for (const glm::vec3& p : points) {
        largest = std::max({largest, std::abs(p.x), std::abs(p.y), std::abs(p.z)});
    }
    const int exponent = std::ilogb(largest) + 1;
    const float factor = std::ldexp(1.0F, -exponent);
    for (glm::vec3& point : points) point *= factor;
    return exponent;
}

MeshletsContent cluster(std::span<const std::uint32_t> indices, std::span<const glm::vec3> source) {
    using format::max_meshlet_triangles;
    using format::max_meshlet_vertices;
    constexpr float cone_weight = 0.25F;

    Array<glm::vec3> points(source.begin(), source.end());
    const int exponent = shrink_to_unit(points);
    const auto grow = [exponent](float value) {
        return std::clamp(std::ldexp(value, exponent), -FLT_MAX, FLT_MAX);
    };
    const auto grow_point = [&](const auto& p) {
        return std::array{grow(p[0]), grow(p[1]), grow(p[2])};
    };

    const std::size_t most =
        meshopt_buildMeshletsBound(indices.size(), max_meshlet_vertices, max_meshlet_triangles);
    Array<meshopt_Meshlet> built(most);
    Array<std::uint32_t> vertices(most * max_meshlet_vertices);
    Array<std::uint8_t> corners(most * max_meshlet_triangles * 3);
    built.resize(has_hub(indices, points.size())
                     ? meshopt_buildMeshletsScan(built.data(), vertices.data(), corners.data(),
                                                 indices.data(), indices.size(), points.size(),
                                                 max_meshlet_vertices, max_meshlet_triangles)
                     : meshopt_buildMeshlets(built.data(), vertices.data(), corners.data(),
                                             indices.data(), indices.size(), &points[0].x,
                                             points.size(), sizeof(glm::vec3), max_meshlet_vertices,
                                             max_meshlet_triangles, cone_weight));

    // Copied out, since versions of meshoptimizer differ in how they pad.
    MeshletsContent content;
    content.meshlets.reserve(built.size());
    for (const meshopt_Meshlet& meshlet : built) {
        content.meshlets.push_back({static_cast<std::uint32_t>(content.vertices.size()),
                                    static_cast<std::uint32_t>(content.corners.size()),
                                    meshlet.vertex_count, meshlet.triangle_count});
        const std::span own_vertices(&vertices[meshlet.vertex_offset], meshlet.vertex_count);
        const std::span own_corners(&corners[meshlet.triangle_offset], 3 * meshlet.triangle_count);
        content.vertices.insert(content.vertices.end(), own_vertices.begin(), own_vertices.end());
        content.corners.insert(content.corners.end(), own_corners.begin(), own_corners.end());
        content.corners.resize(range_count(content.corners.size(), 4) * 4, 0);
    }

    for (format::Meshlet& meshlet : content.meshlets) {
        const meshopt_Bounds bounds = meshopt_computeMeshletBounds(
            &content.vertices[meshlet.first_vertex], &content.corners[meshlet.first_corner],
            meshlet.triangle_count, &points[0].x, points.size(), sizeof(glm::vec3));
        meshlet.sphere = {grow_point(bounds.center), grow(bounds.radius)};
        meshlet.cone_apex = grow_point(bounds.cone_apex);
        meshlet.cone_axis = std::to_array(bounds.cone_axis);
        meshlet.cone_cutoff = bounds.cone_cutoff;
    }
    return content;
}

}  // namespace

MeshletsContent build_meshlets(const IndexCollection& indices, std::span<const glm::vec3> points) {
    Patches patches(indices, points);
    std::vector<MeshletsContent> pieces(patches.size());
    parallel_for(patches.size(), [&](std::size_t i) {
        const Patch patch = patches.take(i);
        if (patch.indices.empty()) return;
        pieces[i] = cluster(patch.indices, patch.points);
        for (std::uint32_t& vertex : pieces[i].vertices) vertex = patch.vertices[vertex];
    });

    MeshletsContent all;
    for (const MeshletsContent& piece : pieces) {
        for (format::Meshlet meshlet : piece.meshlets) {
            meshlet.first_vertex += static_cast<std::uint32_t>(all.vertices.size());
            meshlet.first_corner += static_cast<std::uint32_t>(all.corners.size());
            all.meshlets.push_back(meshlet);
        }
        all.vertices.insert(all.vertices.end(), piece.vertices.begin(), piece.vertices.end());
        all.corners.insert(all.corners.end(), piece.corners.begin(), piece.corners.end());
    }
    return all;
}

}  // namespace galley::pipeline
