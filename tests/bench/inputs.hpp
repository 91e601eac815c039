// Source files of any size.
#pragma once

#include "bench.hpp"
#include "support/scratch_folder.hpp"

#include <cstddef>
#include <cstdint>
#include <string>

namespace galley::bench {

/// Uneven hills of `side` by `side` points, with normals, UVs and a material.
std::string terrain_glb(std::uint32_t side);
std::string terrain_obj(std::uint32_t side);
/// What those two refer to. gltfpack drops UVs that no texture uses.
void write_terrain_material(const test::ScratchFolder& folder, const std::string& under);

/// A tree of nodes that each show one small mesh.
std::string many_nodes_glb(std::size_t nodes);
/// One mesh whose parts each have a material of their own.
std::string many_materials_glb(std::size_t materials);
/// A chain of bones that all sway, with 30 keys a second, and a mesh at its end.
std::string long_clip_glb(std::size_t bones, std::size_t seconds);
/// One face with a jagged rim.
std::string polygon_obj(std::size_t corners);
/// Like a photograph.
std::string photo_png(std::uint32_t side);

/// Writes `count` models to `src` and returns their names: the .glb files under `real` in turn, or
/// else small terrains. Their images become one tiny file, since no peer cooks images.
std::vector<std::string> write_small_models(const test::ScratchFolder& folder, const Path& real,
                                            std::size_t count);

}  // namespace galley::bench
