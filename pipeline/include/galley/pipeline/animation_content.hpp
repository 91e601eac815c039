#pragma once

#include <galley/pipeline/content_ids.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace galley::pipeline {

/// What a channel replaces, and the floats in one of its values.
enum class AnimatedProperty : std::uint8_t {
    /// 3.
    translation,
    /// 4: a quaternion as x, y, z, w.
    rotation,
    /// 3.
    scale,
    /// 3.
    shear,
    /// 1: the weight of one morph target of the node's mesh.
    morph_weight,
};

/// As in glTF. Linear rotations turn the short way, at an even speed.
enum class Interpolation : std::uint8_t { step, linear, cubic };

/// The keys of one property of one node. Outside them the nearest key holds.
struct AnimationChannel {
    NodeId node{};
    AnimatedProperty property = AnimatedProperty::translation;
    std::uint32_t morph_target = 0;
    Interpolation interpolation = Interpolation::linear;
    /// Seconds from the clip's start, never descending. Two keys at one time make a jump.
    std::vector<float> times;
    /// One value for each key. A cubic key has three: in-tangent (per second), value, out-tangent.
    std::vector<float> values;

    void serialize(auto& archive) {
        archive(node, property, morph_target, interpolation, times, values);
    }
};

/// A clip. What it has no channel for stays at rest.
struct AnimationContent {
    std::string name;
    /// Seconds.
    float duration = 0;
    std::vector<AnimationChannel> channels;

    void serialize(auto& archive) { archive(name, duration, channels); }
};

}  // namespace galley::pipeline
