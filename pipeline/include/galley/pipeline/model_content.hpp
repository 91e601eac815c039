// A model as it is cooked: platform-neutral, and one step from the file. See format/model.hpp.
#pragma once

#include <galley/format/meshlet.hpp>
#include <galley/format/spatial.hpp>
#include <galley/format/vertex.hpp>
#include <galley/pipeline/animation_processor.hpp>
#include <galley/pipeline/array.hpp>
#include <galley/pipeline/material_processor.hpp>
#include <galley/pipeline/scene_content.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace galley::pipeline {

struct VertexElement {
    std::string name;
    format::VertexFormat format{};
    std::uint32_t offset = 0;

    auto operator<=>(const VertexElement&) const = default;
};

struct VertexBufferContent {
    std::vector<VertexElement> elements;
    std::uint32_t stride = 0;
    /// Every value of a `joints` element is below this, or is 0.
    std::uint32_t joint_count = 0;
    /// Little-endian.
    Bytes data;
};

struct LevelContent {
    IndexCollection indices;
    /// How far the level strays from full detail, in the mesh's units.
    float error = 0;
};

struct MeshletsContent {
    std::vector<format::Meshlet> meshlets;
    Array<std::uint32_t> vertices;
    Array<std::uint8_t> corners;
};

struct ModelMeshPartContent {
    MaterialId material{};
    /// The part's streams are `stream_count` of the model's vertex buffers, from this one on.
    std::uint32_t vertex_buffer = 0;
    std::uint32_t stream_count = 1;
    std::uint32_t base_vertex = 0;
    std::uint32_t vertex_count = 0;
    format::Grid position_grid;
    format::Grid uv_grid;
    /// Full detail, then any coarser levels.
    std::vector<LevelContent> levels;
    MeshletsContent meshlets;
};

struct ModelMeshContent {
    std::string name;
    format::Bounds bounds;
    std::vector<ModelMeshPartContent> parts;
};

struct ModelBoneContent {
    std::string name;
    std::optional<NodeId> parent;
    Transform transform;
    std::optional<MeshId> mesh;
    OpaqueData opaque_data;
};

struct ModelContent {
    format::Bounds bounds;
    /// A parent comes before its children.
    std::vector<ModelBoneContent> bones;
    std::vector<ModelMeshContent> meshes;
    std::vector<VertexBufferContent> vertex_buffers;
    std::vector<ModelMaterialContent> materials;
    ModelAnimationContent animation;
};

}  // namespace galley::pipeline
