// glTF's nodes have no shear, so a bone with one becomes a chain of nodes that make it together.
#pragma once

#include "export/glb/document.hpp"

#include <galley/model.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

namespace galley::exporting::glb {

/// The rotation as a unit quaternion.
format::Quaternion as_unit(format::Quaternion rotation);

/// One component of a shear, as a turn, a scale and a turn. They vary smoothly with the component.
struct ShearFactors {
    format::Quaternion outer_rotation;
    format::Vector3 outer_scale;
    format::Quaternion inner_rotation;

    /// `component` indexes `Transform::shear`.
    static ShearFactors of(std::size_t component, float amount);
};

struct BoneNodes {
    /// Has the bone's translation and rotation.
    std::size_t first = 0;
    /// For each component of shear that the bone ever has, the outer of its two nodes. The
    /// inner has the index before.
    std::array<std::optional<std::size_t>, 3> shears;
};

/// Adds the scene and the bones. Each bone's index is that of the node that has its name, scale,
/// mesh and children.
std::vector<BoneNodes> add_hierarchy(Document& document, const Model& model);

/// Adds the model's skins in order.
void add_skins(Document& document, const Model& model);

}  // namespace galley::exporting::glb
