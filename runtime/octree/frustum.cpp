#include <galley/frustum.hpp>

#include <cstddef>

namespace galley {
namespace {

/// Whether, for each plane, the corner that takes `along` where the plane's normal is positive and
/// `against` elsewhere is inside.
bool corners_inside(const Frustum& frustum, const format::Vector3& along,
                    const format::Vector3& against) noexcept {
    for (const auto& plane : frustum.planes) {
        float distance = plane[3];
        for (std::size_t axis = 0; axis < 3; ++axis) {
            distance += plane[axis] * (plane[axis] > 0 ? along : against)[axis];
        }
        if (distance < 0) return false;
    }
    return true;
}

}  // namespace

Frustum Frustum::from_matrix(const std::array<float, 16>& view_projection,
                             ClipDepth depth) noexcept {
    Frustum frustum;
    for (std::size_t column = 0; column < 4; ++column) {
        const float w = view_projection[4 * column + 3];
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const float value = view_projection[4 * column + axis];
            const bool from_zero = axis == 2 && depth == ClipDepth::zero_to_one;
            frustum.planes[2 * axis][column] = from_zero ? value : w + value;
            frustum.planes[2 * axis + 1][column] = w - value;
        }
    }
    return frustum;
}

bool Frustum::intersects(const format::BoundingBox& box) const noexcept {
    return corners_inside(*this, box.max, box.min);
}

bool Frustum::contains(const format::BoundingBox& box) const noexcept {
    return corners_inside(*this, box.min, box.max);
}

}  // namespace galley
