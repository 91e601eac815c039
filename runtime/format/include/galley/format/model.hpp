// A model's bones, meshes and buffers.
#pragma once

#include <galley/format/block.hpp>
#include <galley/format/container.hpp>
#include <galley/format/property.hpp>
#include <galley/format/spatial.hpp>
#include <galley/format/vertex.hpp>

#include <cstdint>
#include <span>
#include <string_view>

namespace galley::format {

/// One node of the source.
struct Bone {
    std::string_view name;
    /// An earlier bone, or `no_index`. A model may have several roots.
    std::uint32_t parent = no_index;
    /// Relative to the parent, at rest.
    Transform transform;
    /// The mesh drawn at this bone, or `no_index`. Bones may share one. Under a transform that
    /// mirrors, its front faces wind clockwise.
    std::uint32_t mesh = no_index;
    std::span<const Property> opaque_data;

    void serialize(auto& archive) { archive(name, parent, transform, mesh, opaque_data); }
};

/// The vertices of all parts that have one layout.
struct VertexBuffer {
    std::span<const VertexElement> elements;
    /// Every value of a `joints` element is below this, or is 0.
    std::uint32_t joint_count = 0;
    /// One element for each vertex, so its element size is the stride.
    Block vertices;

    void serialize(auto& archive) { archive(elements, joint_count, vertices); }
};

/// One triangle list.
struct IndexRun {
    /// Every index is below this.
    std::uint32_t vertex_count = 0;
    Block indices;

    void serialize(auto& archive) { archive(vertex_count, indices); }
};

/// Its runs, end to end.
struct IndexBuffer {
    /// 2 or 4 bytes. A 2-byte index is never 65535, which restarts a primitive.
    std::uint32_t index_size = 2;
    std::span<const IndexRun> runs;

    void serialize(auto& archive) { archive(index_size, runs); }
};

struct Level {
    /// Into the runs of the part's index buffer.
    std::uint32_t run = 0;
    /// How far the level strays from full detail, in the mesh's units.
    float error = 0;

    void serialize(auto& archive) { archive(run, error); }
};

/// Triangles with one material: one draw.
struct MeshPart {
    std::uint32_t material = 0;
    /// The part's streams are `stream_count` vertex buffers from this one on.
    std::uint32_t vertex_buffer = 0;
    std::uint32_t stream_count = 1;
    /// Index 0 means this vertex of each stream.
    std::uint32_t base_vertex = 0;
    std::uint32_t vertex_count = 0;
    std::uint32_t index_buffer = 0;
    /// Full detail, then any coarser levels.
    std::span<const Level> levels;
    Grid position_grid;
    /// For every `uv` element.
    Grid uv_grid;

    void serialize(auto& archive) {
        archive(material, vertex_buffer, stream_count, base_vertex, vertex_count, index_buffer,
                levels, position_grid, uv_grid);
    }
};

struct Mesh {
    std::string_view name;
    /// Of the stored positions.
    Bounds bounds;
    std::span<const MeshPart> parts;

    void serialize(auto& archive) { archive(name, bounds, parts); }
};

/// A model has this section and a `MaterialSection`.
struct ModelSection {
    static constexpr Tag tag = make_tag("MODL");
    /// Of the whole model in its own space, at rest and through every clip.
    Bounds bounds;
    std::span<const Bone> bones;
    std::span<const Mesh> meshes;
    std::span<const VertexBuffer> vertex_buffers;
    std::span<const IndexBuffer> index_buffers;

    void serialize(auto& archive) { archive(bounds, bones, meshes, vertex_buffers, index_buffers); }
};

}  // namespace galley::format
