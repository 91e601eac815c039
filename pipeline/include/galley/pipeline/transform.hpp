#pragma once

#include <glm/ext/matrix_double4x4.hpp>
#include <glm/ext/quaternion_float.hpp>
#include <glm/ext/vector_float3.hpp>

namespace galley::pipeline {

/// Scale, then shear, then rotate, then translate: any affine transform, in parts that a clip can
/// animate one by one.
struct Transform {
    glm::vec3 translation{0};
    glm::quat rotation{1, 0, 0, 0};
    glm::vec3 scale{1};
    /// (xy, xz, yz): x += xy * y + xz * z, and y += yz * z.
    glm::vec3 shear{0};

    /// A mirror comes out as a negative x scale.
    static Transform from_matrix(const glm::dmat4& matrix);
    [[nodiscard]] glm::dmat4 matrix() const;

    void serialize(auto& archive) { archive(translation, rotation, scale, shear); }
};

}  // namespace galley::pipeline
