#pragma once

#include <galley/pipeline/scene_content.hpp>

#include <vector>

namespace galley::test {

/// The corners of all triangles in world space, morphed and skinned, wound to face out.
std::vector<glm::dvec3> posed_corners(const pipeline::SceneContent& scene);

/// The scene with its nodes and morph weights as a clip has them at a time.
pipeline::SceneContent at_time(pipeline::SceneContent scene, std::size_t clip, float seconds);

}  // namespace galley::test
