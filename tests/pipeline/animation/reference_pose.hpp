// Poses a scene straight from its keys, in doubles, as the glTF specification says to. It shares
// no code with the product.
#pragma once

#include <galley/pipeline/scene_content.hpp>

#include <glm/ext/vector_double3.hpp>

#include <vector>

namespace galley::test {

/// For each node, where the vertices of its mesh are, geometry after geometry.
using PosedVertices = std::vector<std::vector<glm::dvec3>>;

/// At rest if `clip` is null.
PosedVertices reference_pose(const pipeline::SceneContent& scene,
                             const pipeline::AnimationContent* clip = nullptr, float time = 0);

/// The longest side of the box around the vertices at rest.
double model_size(const pipeline::SceneContent& scene);

}  // namespace galley::test
