#pragma once

#include <galley/pipeline/scene_content.hpp>

#include <cstdint>

namespace galley::test {

/// Meshes from a millimetre to a kilometre across, near their origins or far off, with normals and
/// tiled UVs. A tree of nodes turns, stretches, shears, mirrors and repeats them.
pipeline::SceneContent random_scene(std::uint32_t seed);

}  // namespace galley::test
