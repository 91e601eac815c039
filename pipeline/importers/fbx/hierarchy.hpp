// The file's models as a tree, and the folding of FBX's transform into one `Transform` each.
#pragma once

#include "importers/fbx/euler.hpp"
#include "importers/fbx/object_graph.hpp"

#include <galley/pipeline/content_ids.hpp>
#include <galley/pipeline/transform.hpp>

namespace galley::pipeline::fbx {

/// The vectors that make a model's transform. A take may animate any of them.
enum class Part : std::uint8_t {
    translation,
    rotation,
    scaling,
    pre_rotation,
    post_rotation,
    rotation_offset,
    rotation_pivot,
    scaling_offset,
    scaling_pivot,
};

/// The property of each `Part`.
inline constexpr std::array<std::string_view, 9> part_names{
    "Lcl Translation", "Lcl Rotation",  "Lcl Scaling",   "PreRotation", "PostRotation",
    "RotationOffset",  "RotationPivot", "ScalingOffset", "ScalingPivot"};

struct Pose {
    std::array<glm::dvec3, part_names.size()> parts{};

    glm::dvec3& operator[](Part part) { return parts[static_cast<std::size_t>(part)]; }
    const glm::dvec3& operator[](Part part) const { return parts[static_cast<std::size_t>(part)]; }
};

/// How a model takes its parent's scale, numbered as in the file.
enum class Inheritance : std::uint8_t {
    /// Along the model's own axes, so that it never shears.
    along_own_axes,
    /// As matrices multiply.
    whole,
    /// Only its position does: Maya's segment scale compensation.
    position_only,
};

/// The scales that a model meets if its inheritance is not `whole`.
struct InheritedScale {
    /// What the parent's transform applies, which the model's has to undo.
    glm::dvec3 of_parent{1};
    /// What the model takes instead.
    glm::dvec3 taken{1};
};

struct Node {
    const Object* model = nullptr;
    /// What holds its polygons, or its camera's or light's properties; or null.
    const Object* attribute = nullptr;
    std::optional<NodeId> parent;
    Pose rest;
    RotationOrder order = RotationOrder::xyz;
    /// Whether pre- and post-rotation apply.
    bool has_rotation_space = true;
    /// Those of `rest`, which few takes change.
    glm::dquat pre_rotation{1, 0, 0, 0};
    glm::dquat post_rotation{1, 0, 0, 0};
    Inheritance inheritance = Inheritance::whole;
    /// The ancestor whose scale is `InheritedScale::taken`.
    std::optional<NodeId> scale_source;
    /// Its own scale at rest, times what it takes.
    glm::dvec3 rest_scale{1};
    /// Turns a camera or light to face along -Z. The transforms of its children undo it.
    std::optional<glm::dquat> facing;

    [[nodiscard]] bool holds(std::string_view subtype) const noexcept;
    /// The transform that only its mesh gets.
    [[nodiscard]] glm::dmat4 geometric_transform() const;
};

class Hierarchy {
public:
    /// Throws ContentError if models are their own ancestors.
    Hierarchy(const ObjectGraph& graph, bool is_left_handed);

    /// Parents come first, and siblings are in the order of their connections.
    [[nodiscard]] std::span<const Node> nodes() const noexcept { return nodes_; }
    [[nodiscard]] const Node& operator[](NodeId id) const { return nodes_[index_of(id)]; }
    [[nodiscard]] std::optional<NodeId> node_of(const Object* model) const;
    [[nodiscard]] bool is_left_handed() const noexcept { return is_left_handed_; }

    /// The transform of `node` into its parent's space, right-handed and in the file's unit.
    [[nodiscard]] Transform fold(const Node& node, const Pose& pose,
                                 const InheritedScale& inherited) const;
    [[nodiscard]] Transform rest_transform(const Node& node) const;

private:
    void add_tree(const Object& root);
    NodeId add(const Object& model, std::optional<NodeId> parent);

    bool is_left_handed_;
    std::vector<Node> nodes_;
    std::unordered_map<const Object*, NodeId> ids_;
};

}  // namespace galley::pipeline::fbx
