// Where a model's vertices lie around its nodes: all that errors and bounds need of its meshes.
#pragma once

#include "processors/animation/curve.hpp"

#include <galley/pipeline/scene_content.hpp>

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

namespace galley::pipeline::animation {

/// The parts of a transform, in the order of `TrackProperty`.
using Parts = std::array<Value, 4>;

Parts parts_of(const Transform& transform);

/// `parts`, whose rotation is a unit quaternion, then `outer`.
inline Affine operator*(const Affine& outer, const Parts& parts) {
    return outer * format::Transform{first3(parts[0]), std::bit_cast<format::Quaternion>(parts[1]),
                                     first3(parts[2]), first3(parts[3])};
}

/// At least the factor by which a scale and a shear lengthen any vector.
inline float stretch_of(Value scale, Value shear) {
    return largest(magnitude(scale)) * (1 + length(shear));
}

/// The fourth lanes are 0.
struct Box {
    static constexpr float far = std::numeric_limits<float>::infinity();

    Lanes min{far, far, far, 0};
    Lanes max{-far, -far, -far, 0};

    [[nodiscard]] bool empty() const { return min[0] > max[0]; }
    /// The longest side; 0 if empty.
    [[nodiscard]] float extent() const { return largest(max - min); }
    /// How far it sticks out of `other`; 0 if it does not.
    [[nodiscard]] float excess_over(const Box& other) const {
        return largest(most(most(Lanes{}, other.min - min), max - other.max));
    }
    /// Cut down for contents that also lie in a ball.
    [[nodiscard]] Box within(Lanes center, float radius) const {
        const Lanes point = center * Lanes{1, 1, 1, 0};
        const Box ball = Box{point, point}.grown(radius * 1.0001F);
        return {most(min, ball.min), least(max, ball.max)};
    }
    [[nodiscard]] Box grown(float margin) const {
        const Lanes margins{margin, margin, margin, 0};
        return {min - margins, max + margins};
    }
    /// Holds all of space if the numbers overflow.
    [[nodiscard]] Box transformed(const Affine& matrix) const {
        if (empty()) return {};
        const Lanes half = (max - min) * 0.5F;
        const Lanes center = matrix.point(min + half) * Lanes{1, 1, 1, 0};
        const Lanes reach =
            Affine{magnitude(matrix.x), magnitude(matrix.y), magnitude(matrix.z)}.vector(half);
        if (!std::isfinite(dot(center + reach, Lanes{1, 1, 1, 1}))) return {Box{}.max, Box{}.min};
        return {center - reach, center + reach};
    }
    void add(const Box& other) {
        min = least(min, other.min);
        max = most(max, other.max);
    }
};

/// What moves with a node, in its own space.
struct Cargo {
    /// Of vertices.
    Box box;
    /// From the origin, of vertices and of the origins of nodes.
    float radius = 0;

    void add(const Box& vertices);
    /// Takes on the cargo of a child that stays at rest.
    void add(const Cargo& child, const Transform& transform);
};

/// The space that a node lies in, while all above it are at rest.
struct Base {
    Affine absolute;
    /// At least the factor by which that lengthens any vector.
    float stretch = 1;
};

struct NodeShape {
    Base base;
    /// Its rigid mesh, and the vertices that it is a joint of, under any weights that clips reach.
    Cargo own;
    /// With all below it, at rest.
    Cargo branch;
    /// For each morph target of its mesh, the most that a weight of 1 moves a vertex of the model.
    std::vector<float> morph_reach;
};

struct ModelShape {
    std::vector<NodeShape> nodes;
    /// Holds every vertex while the nodes are at rest.
    Box rest_box;
    /// Positive, and at most the longest side of the box of the model at rest. A model with no
    /// vertices is measured by its nodes.
    float size = 0;
    /// The most that the rounding of morph deltas moves a vertex.
    float morph_rounding = 0;
};

/// `clips` holds the curves of each clip.
ModelShape measure_shape(const SceneContent& scene, std::span<const std::vector<Curve>> clips);

}  // namespace galley::pipeline::animation
