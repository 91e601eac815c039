// Transforms and bounds. Right-handed, Y up, metres.
#pragma once

#include <array>

namespace galley::format {

using Vector3 = std::array<float, 3>;
/// x, y, z, w.
using Quaternion = std::array<float, 4>;

/// Scale, then shear, then rotate, then translate: any affine transform.
struct Transform {
    Vector3 translation{0, 0, 0};
    Quaternion rotation{0, 0, 0, 1};
    Vector3 scale{1, 1, 1};
    /// (xy, xz, yz): x += xy * y + xz * z, and y += yz * z.
    Vector3 shear{0, 0, 0};

    void serialize(auto& archive) { archive(translation, rotation, scale, shear); }
};

struct BoundingBox {
    Vector3 min{};
    Vector3 max{};

    void serialize(auto& archive) { archive(min, max); }
};

struct BoundingSphere {
    Vector3 center{};
    float radius = 0;

    void serialize(auto& archive) { archive(center, radius); }
};

struct Bounds {
    BoundingBox box;
    BoundingSphere sphere;

    void serialize(auto& archive) { archive(box, sphere); }
};

}  // namespace galley::format
