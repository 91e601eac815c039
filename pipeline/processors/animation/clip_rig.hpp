// The part of a hierarchy that one clip moves, so that a clip costs no more than it touches.
#pragma once

#include "processors/animation/curve.hpp"
#include "processors/animation/model_shape.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace galley::pipeline::animation {

/// In the order of `TrackProperty`.
inline constexpr std::array bone_properties{TrackProperty::translation, TrackProperty::rotation,
                                            TrackProperty::scale, TrackProperty::shear};

struct RigBone {
    NodeId node{};
    /// An earlier bone of the rig, or `no_index`.
    std::uint32_t parent = format::no_index;
    /// In place of a parent.
    const Base* base = nullptr;
    const Transform* rest = nullptr;
    /// For each of `bone_properties`; null where it stays at rest.
    std::array<const Curve*, 4> curves{};
    /// With that of the children that are not in the rig. Nothing, if the bone never moves.
    Cargo cargo;
    /// Whether its cargo, or that of a bone below it, has a vertex.
    bool bears_vertices = false;
};

/// The nodes that `curves` transform, and at least those that link them. It points into its
/// arguments.
std::vector<RigBone> rig_of(const SceneContent& scene, const ModelShape& shape,
                            std::span<const Curve> curves);

}  // namespace galley::pipeline::animation
