#pragma once

#include <galley/animation.hpp>
#include <galley/asset.hpp>
#include <galley/buffer.hpp>
#include <galley/format/meshlet.hpp>
#include <galley/format/model.hpp>
#include <galley/material.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace galley {

class AssetReader;

using ModelBone = format::Bone;

/// A part's triangles at one level of detail.
struct ModelLevel {
    /// Into the part's index buffer.
    std::uint32_t first_index = 0;
    std::uint32_t index_count = 0;
    /// How far it strays from full detail, in the mesh's units.
    float error = 0;
};

/// Small clusters of a part's triangles at full detail. Empty unless cooked with `meshlets`.
struct ModelMeshlets {
    std::span<const format::Meshlet> meshlets;
    /// Indices of the part's vertices.
    std::span<const std::uint32_t> vertices;
    /// Three for each triangle, which index its meshlet's vertices.
    std::span<const std::uint8_t> corners;
};

/// Triangles with one material: one draw.
struct ModelMeshPart {
    const Material* material = nullptr;
    /// One for each stream. Other parts may share them.
    std::span<VertexBuffer> vertex_buffers;
    IndexBuffer* index_buffer = nullptr;
    /// Index 0 means this vertex of each stream.
    std::uint32_t base_vertex = 0;
    std::uint32_t vertex_count = 0;
    /// Full detail, then any coarser levels.
    std::span<const ModelLevel> levels;
    format::Grid position_grid;
    /// For every `uv` element.
    format::Grid uv_grid;
    ModelMeshlets meshlets;

    /// The coarsest level that strays by at most `tolerance` pixels, when one of the mesh's units
    /// covers `pixels_per_unit` of them.
    [[nodiscard]] const ModelLevel& pick_level(float pixels_per_unit,
                                               float tolerance = 1) const noexcept;
};

/// How many pixels one unit covers at `distance` from a perspective camera. Multiply it by a mesh's
/// scale for `pick_level`. `vertical_field` is in radians.
[[nodiscard]] float pixels_per_unit(float distance, float vertical_field,
                                    float viewport_height) noexcept;

/// It is drawn once for each bone whose `mesh` is its index.
struct ModelMesh {
    std::string_view name;
    /// In the mesh's own space.
    format::Bounds bounds;
    std::span<const ModelMeshPart> parts;
};

/// Bones, meshes, materials and clips. Every index in it is in range.
class Model final : public Asset {
public:
    static constexpr format::Kind kind = format::model_kind;

    /// In the model's own space, at rest and through every clip.
    [[nodiscard]] const format::Bounds& bounds() const noexcept { return section_.bounds; }
    /// Parents come before their children.
    [[nodiscard]] std::span<const ModelBone> bones() const noexcept { return section_.bones; }
    [[nodiscard]] std::span<const ModelMesh> meshes() const noexcept { return meshes_; }
    [[nodiscard]] std::span<const Material> materials() const noexcept { return materials_; }
    [[nodiscard]] std::span<VertexBuffer> vertex_buffers() const noexcept {
        return vertex_buffers_;
    }
    [[nodiscard]] std::span<IndexBuffer> index_buffers() const noexcept { return index_buffers_; }
    /// Its skins, morph targets and clips, of which it may have none.
    [[nodiscard]] const ModelAnimation& animation() const noexcept { return animation_; }

    /// The index of the first bone of that name.
    [[nodiscard]] std::optional<std::uint32_t> find_bone(std::string_view name) const noexcept;
    /// Each bone's transform into the model's space, at rest. `absolute` has one for each bone.
    void copy_absolute_bone_transforms(std::span<Matrix> absolute) const noexcept;

    Result<> read(AssetReader& reader) noexcept;

private:
    friend class ModelReader;

    format::ModelSection section_;
    std::span<format::Transform> rest_pose_;
    std::span<ModelMesh> meshes_;
    std::span<Material> materials_;
    std::span<VertexBuffer> vertex_buffers_;
    std::span<IndexBuffer> index_buffers_;
    ModelAnimation animation_;
};

}  // namespace galley
