// Small scenes to animate.
#pragma once

#include <galley/pipeline/scene_content.hpp>

#include <cstdint>
#include <vector>

namespace galley::test {

using pipeline::AnimatedProperty;
using pipeline::Interpolation;

/// (0,0,0), (1,0,0), (0,1,0).
pipeline::MeshContent triangle_mesh();

/// One node, "Body", that shows the triangle.
pipeline::SceneContent triangle_scene();

/// Adds a channel to the scene's last clip, or to a new one called "take", and lengthens the clip
/// to hold it.
pipeline::AnimationChannel& animate(pipeline::SceneContent& scene, std::size_t node,
                                    AnimatedProperty property, std::vector<float> times,
                                    std::vector<float> values,
                                    Interpolation interpolation = Interpolation::linear);

/// The triangle at node 0, with each vertex bound by `weights[i]` to node i + 1, which stands at
/// (i, 0, 0) and was bound at the origin.
pipeline::SceneContent skinned_triangle(const std::vector<float>& weights);

/// A branching skeleton that is scaled, sheared and mirrored, with a skinned and morphed mesh,
/// rigid attachments, and clips with every kind of key.
pipeline::SceneContent random_character(std::uint32_t seed);

}  // namespace galley::test
