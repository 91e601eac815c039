// From poses to matrices.
#include "lanes.hpp"

#include <galley/animation.hpp>

#include <bit>
#include <cassert>

namespace galley {

namespace {

using namespace detail;

constexpr Matrix identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

struct Columns {
    explicit Columns(const Matrix& matrix) noexcept
        : x(load4(matrix.data())),
          y(load4(&matrix[4])),
          z(load4(&matrix[8])),
          w(load4(&matrix[12])) {}

    /// The fourth lane of `vector` counts for nothing.
    [[nodiscard]] Lanes turn(Lanes vector) const noexcept {
        return x * spread<0>(vector) + y * spread<1>(vector) + z * spread<2>(vector);
    }

    Lanes x, y, z, w;
};

void store(Matrix& matrix, Lanes x, Lanes y, Lanes z, Lanes w) noexcept {
    store4(matrix.data(), x);
    store4(&matrix[4], y);
    store4(&matrix[8], z);
    store4(&matrix[12], w);
}

void append(const Columns& parent, const format::Transform& local, Matrix& result) noexcept {
    const Lanes q = load4(local.rotation.data());
    const Lanes twice = q + q;
    // The rotation matrix's diagonal (00, 11, 22), and its entries at (10, 21, 02) and (01, 12,
    // 20).
    const Lanes squares = q * twice;
    const Lanes diagonal = 1 - pick<1, 2, 0, 3>(squares) - pick<2, 0, 1, 3>(squares);
    const Lanes products = q * pick<1, 2, 0, 3>(twice);
    const Lanes by_w = spread<3>(q) * pick<2, 0, 1, 3>(twice);
    const Lanes plus = products + by_w;
    const Lanes minus = products - by_w;

    const Lanes x =
        parent.x * spread<0>(diagonal) + parent.y * spread<0>(plus) + parent.z * spread<2>(minus);
    Lanes y =
        parent.x * spread<0>(minus) + parent.y * spread<1>(diagonal) + parent.z * spread<1>(plus);
    Lanes z =
        parent.x * spread<2>(plus) + parent.y * spread<1>(minus) + parent.z * spread<2>(diagonal);
    const auto& [xy, xz, yz] = local.shear;
    if (std::bit_cast<std::array<std::uint32_t, 3>>(local.shear) != std::array<std::uint32_t, 3>{})
        [[unlikely]] {
        z += x * xz + y * yz;
        y += x * xy;
    }
    const auto& [right, up, back] = local.translation;
    store(result, x * local.scale[0], y * local.scale[1], z * local.scale[2],
          parent.x * right + parent.y * up + parent.z * back + parent.w);
}

}  // namespace

void ModelAnimation::absolute_transforms(std::span<const format::Transform> pose,
                                         std::span<Matrix> absolute) const noexcept {
    assert(pose.size() >= bones_.size() && absolute.size() >= bones_.size());
    const std::span<const format::Bone> bones = bones_;
    for (std::size_t i = 0; i < bones.size(); ++i) {
        const std::uint32_t parent = bones[i].parent;
        append(Columns(parent == format::no_index ? identity : absolute[parent]), pose[i],
               absolute[i]);
    }
}

void skinning_matrices(const format::Skin& skin, std::span<const Matrix> absolute,
                       std::span<Matrix> skinning) noexcept {
    assert(skinning.size() >= skin.joints.size());
    Matrix* next = skinning.data();
    for (const format::Joint& joint : skin.joints) {
        const Columns bone(absolute[joint.bone]);
        const float* bind = joint.inverse_bind.data();
        store(*next++, bone.turn(load4(bind)), bone.turn(load4(bind + 3)),
              bone.turn(load4(bind + 6)), bone.turn(pick<1, 2, 3, 3>(load4(bind + 8))) + bone.w);
    }
}

}  // namespace galley
