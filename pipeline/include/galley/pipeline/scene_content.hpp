// The root of the content DOM for models: right-handed, Y up, metres, names in UTF-8.
#pragma once

#include <galley/pipeline/animation_content.hpp>
#include <galley/pipeline/content_ids.hpp>
#include <galley/pipeline/material_content.hpp>
#include <galley/pipeline/mesh_content.hpp>
#include <galley/pipeline/opaque_data.hpp>
#include <galley/pipeline/transform.hpp>

#include <glm/ext/matrix_float4x4.hpp>

#include <optional>
#include <string>
#include <vector>

namespace galley::pipeline {

struct NodeContent {
    std::string name;
    /// Set by `SceneContent::add_node`, as `children` is.
    std::optional<NodeId> parent;
    std::vector<NodeId> children;
    /// Relative to the parent, at rest.
    Transform transform;
    /// Under a transform that mirrors, the mesh's front faces wind clockwise.
    std::optional<MeshId> mesh;
    /// With a skin, the mesh follows its joints and not this node.
    std::optional<SkinId> skin;
    /// In place of the default weights of the mesh's morph targets, or empty.
    std::vector<float> morph_weights;
    OpaqueData opaque_data;

    void serialize(auto& archive) {
        archive(name, parent, children, transform, mesh, skin, morph_weights, opaque_data);
    }
};

/// A skeleton's joint. It moves a vertex by its node's absolute transform times `inverse_bind`.
struct BoneContent {
    NodeId node{};
    glm::mat4 inverse_bind{1};

    void serialize(auto& archive) { archive(node, inverse_bind); }
};

struct SkinContent {
    /// What the `joints` channels index.
    std::vector<BoneContent> joints;

    void serialize(auto& archive) { archive(joints); }
};

/// What a model importer makes. It is flat, so that no depth of hierarchy needs recursion.
struct SceneContent {
    /// A parent comes before its children. There may be several roots.
    std::vector<NodeContent> nodes;
    std::vector<MeshContent> meshes;
    std::vector<MaterialContent> materials;
    std::vector<SkinContent> skins;
    /// In the source's order.
    std::vector<AnimationContent> animations;

    /// Throws ContentError past `limits::nodes`.
    NodeId add_node(std::string name, std::optional<NodeId> parent = std::nullopt);
    MeshId add(MeshContent mesh);
    MaterialId add(MaterialContent material);
    SkinId add(SkinContent skin);

    NodeContent& operator[](NodeId id) { return nodes[index_of(id)]; }
    const NodeContent& operator[](NodeId id) const { return nodes[index_of(id)]; }
    MeshContent& operator[](MeshId id) { return meshes[index_of(id)]; }
    const MeshContent& operator[](MeshId id) const { return meshes[index_of(id)]; }
    MaterialContent& operator[](MaterialId id) { return materials[index_of(id)]; }
    const MaterialContent& operator[](MaterialId id) const { return materials[index_of(id)]; }
    SkinContent& operator[](SkinId id) { return skins[index_of(id)]; }
    const SkinContent& operator[](SkinId id) const { return skins[index_of(id)]; }

    void serialize(auto& archive) { archive(nodes, meshes, materials, skins, animations); }
};

/// Each node's transform into the scene's space, at rest.
std::vector<glm::dmat4> absolute_transforms(const SceneContent& scene);

/// Scales the scene about the origin and then turns it, clips, skins and morph targets included.
/// The scale, which must be positive, goes into positions and translations, so no node gains one;
/// the rotation goes onto the roots.
void transform_scene(SceneContent& scene, double scale, const glm::quat& rotation);

/// Throws ContentError for an id or index out of range, arrays of unequal length, or a position,
/// transform or key that is not finite. The mesh helpers expect a scene that has passed.
void validate_scene(const SceneContent& scene);

}  // namespace galley::pipeline
