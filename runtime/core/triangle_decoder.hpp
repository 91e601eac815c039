#pragma once

#include <galley/result.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace galley::detail {

inline constexpr const char* damaged_geometry = "encoded geometry is damaged";
inline constexpr const char* stray_index = "an index names a vertex that does not exist";

/// Decodes a chunk of `Codec::triangles` to indices of 2 or 4 bytes in the CPU's order. It only
/// writes to `out`. Fails with `corrupt`, also where an index is not below `limit`.
Result<> decode_triangles(std::span<const std::byte> coded, std::uint32_t index_size,
                          std::uint32_t limit, std::span<std::byte> out) noexcept;

}  // namespace galley::detail
