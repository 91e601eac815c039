// From poses to matrices.
#include <galley/animation.hpp>
#include <galley/format/lanes.hpp>

#include <cassert>

namespace galley {

using namespace format::lanes;

void ModelAnimation::absolute_transforms(std::span<const format::Transform> pose,
                                         std::span<Matrix> absolute) const noexcept {
    assert(pose.size() >= bones_.size() && absolute.size() >= bones_.size());
    const std::span<const format::Bone> bones = bones_;
    for (std::size_t i = 0; i < bones.size(); ++i) {
        const std::uint32_t parent = bones[i].parent;
        const Affine above =
            parent == format::no_index ? Affine{} : Affine::load(absolute[parent].data());
        (above * pose[i]).store(absolute[i].data());
    }
}

void skinning_matrices(const format::Skin& skin, std::span<const Matrix> absolute,
                       std::span<Matrix> skinning) noexcept {
    assert(skinning.size() >= skin.joints.size());
    Matrix* next = skinning.data();
    for (const format::Joint& joint : skin.joints) {
        const float* bind = joint.inverse_bind.data();
        const Affine inverse_bind{load4(bind), load4(bind + 3), load4(bind + 6),
                                  pick<1, 2, 3, 3>(load4(bind + 8))};
        (Affine::load(absolute[joint.bone].data()) * inverse_bind).store(next++->data());
    }
}

}  // namespace galley
