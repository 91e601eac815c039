#pragma once

#include <galley/format/spatial.hpp>

#include <array>
#include <cstdint>

namespace galley {

/// The range of clip-space depth that is drawn: Vulkan's, or OpenGL's.
enum class ClipDepth : std::uint8_t { zero_to_one, minus_one_to_one };

/// What a camera sees.
struct Frustum {
    /// A point is inside when `a * x + b * y + c * z + d >= 0` for each (a, b, c, d).
    std::array<std::array<float, 4>, 6> planes{};

    /// `view_projection` is column by column, and multiplies column vectors.
    [[nodiscard]] static Frustum from_matrix(const std::array<float, 16>& view_projection,
                                             ClipDepth depth) noexcept;

    /// False only if the box is wholly outside one plane, so a box near an edge may pass.
    [[nodiscard]] bool intersects(const format::BoundingBox& box) const noexcept;
    [[nodiscard]] bool contains(const format::BoundingBox& box) const noexcept;
};

}  // namespace galley
