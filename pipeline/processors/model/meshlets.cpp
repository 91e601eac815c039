#include "processors/model/meshlets.hpp"

#include <galley/pipeline/parallel.hpp>

#include "dom/corners.hpp"

#include <meshoptimizer.h>

#include <array>

namespace galley::pipeline {

MeshletsContent build_meshlets(const IndexCollection& indices, std::span<const glm::vec3> points) {
    using format::max_meshlet_triangles;
    using format::max_meshlet_vertices;
    constexpr float cone_weight = 0.25F;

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

    parallel_ranges(built.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (format::Meshlet& meshlet : std::span(content.meshlets).subspan(begin, end - begin)) {
            const meshopt_Bounds bounds = meshopt_computeMeshletBounds(
                &content.vertices[meshlet.first_vertex], &content.corners[meshlet.first_corner],
                meshlet.triangle_count, &points[0].x, points.size(), sizeof(glm::vec3));
            meshlet.sphere = {std::to_array(bounds.center), bounds.radius};
            meshlet.cone_apex = std::to_array(bounds.cone_apex);
            meshlet.cone_axis = std::to_array(bounds.cone_axis);
            meshlet.cone_cutoff = bounds.cone_cutoff;
        }
    });
    return content;
}

}  // namespace galley::pipeline
