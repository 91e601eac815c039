// Small clusters of a part's triangles, for mesh shaders and for culling.
#pragma once

#include <galley/format/block.hpp>
#include <galley/format/container.hpp>
#include <galley/format/spatial.hpp>

#include <cstdint>
#include <span>

namespace galley::format {

inline constexpr std::uint32_t max_meshlet_vertices = 64;
inline constexpr std::uint32_t max_meshlet_triangles = 124;

struct Meshlet {
    /// Into the part's `vertices`.
    std::uint32_t first_vertex = 0;
    /// Into the part's `corners`; a multiple of 4.
    std::uint32_t first_corner = 0;
    std::uint32_t vertex_count = 0;
    std::uint32_t triangle_count = 0;
    BoundingSphere sphere;
    /// Every triangle faces away from `eye` when
    /// `dot(normalize(cone_apex - eye), cone_axis) >= cone_cutoff`.
    Vector3 cone_apex{};
    Vector3 cone_axis{};
    float cone_cutoff = 1;

    void serialize(auto& archive) {
        archive(first_vertex, first_corner, vertex_count, triangle_count, sphere, cone_apex,
                cone_axis, cone_cutoff);
    }
};

struct PartMeshlets {
    std::span<const Meshlet> meshlets;
    /// 32-bit indices of the part's vertices.
    Block vertices;
    /// Three bytes for each triangle, which index its meshlet's vertices.
    Block corners;

    void serialize(auto& archive) { archive(meshlets, vertices, corners); }
};

/// Present in a model cooked with `meshlets = true`.
struct MeshletSection {
    static constexpr Tag tag = make_tag("MLET");
    /// One for each part of each mesh, in order.
    std::span<const PartMeshlets> parts;

    void serialize(auto& archive) { archive(parts); }
};

}  // namespace galley::format
