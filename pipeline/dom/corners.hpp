// For values that are worked out for each triangle corner, from the corners around it.
#pragma once

#include <galley/pipeline/mesh_content.hpp>

#include <cstdint>
#include <span>
#include <string_view>

namespace galley::pipeline {

constexpr std::uint32_t next_corner(std::uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}
constexpr std::uint32_t previous_corner(std::uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

/// The corners at each point, in ascending order.
class CornersByPoint {
public:
    /// `points` holds each corner's point, below `point_count`.
    CornersByPoint(std::span<const std::uint32_t> points, std::size_t point_count);

    [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t point) const {
        return {corners_.data() + starts_[point], corners_.data() + starts_[point + 1]};
    }

private:
    Array<std::uint32_t> starts_;
    Array<std::uint32_t> corners_;
};

/// Whether over a thousand triangles share a vertex. meshoptimizer's adaptive steps take time in
/// the square of that number.
bool has_hub(std::span<const std::uint32_t> indices, std::size_t vertex_count);

/// Stores one value for each corner in the existing channel `name`. A vertex whose corners
/// disagree is split.
void set_corner_values(GeometryContent& geometry, std::string_view name,
                       std::span<const std::byte> values);

}  // namespace galley::pipeline
