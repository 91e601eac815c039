// The largest content that galley takes. An importer checks a stated count against these, and
// against the bytes that it has, before it allocates. See docs/limits.md.
#pragma once

#include <cstdint>

namespace galley::pipeline::limits {

/// Of any file that a build reads.
inline constexpr std::uint64_t file_bytes = std::uint64_t{32} << 30U;
/// Of an image file, and of a glTF's JSON, which are held in memory whole.
inline constexpr std::uint64_t whole_file_bytes = (std::uint64_t{4} << 30U) - 1;
/// In one model.
inline constexpr std::uint64_t triangles = 200'000'000;
/// In one mesh.
inline constexpr std::uint64_t vertices = 200'000'000;
/// In one model, instances included.
inline constexpr std::uint64_t nodes = 4'000'000;
/// Texels along one side.
inline constexpr std::uint32_t image_side = 16384;

}  // namespace galley::pipeline::limits
