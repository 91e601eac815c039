// Where a model's vertices lie around its nodes: all that errors and bounds need of its meshes.
#pragma once

#include "processors/animation/curve.hpp"

#include <galley/pipeline/scene_content.hpp>

#include <glm/common.hpp>
#include <glm/ext/matrix_float4x3.hpp>

#include <limits>
#include <span>
#include <vector>

namespace galley::pipeline::animation {

using Affine = glm::mat4x3;

Affine affine_of(const Transform& transform);
/// `inner`, then `outer`.
Affine combine(const Affine& outer, const Affine& inner);

/// At least the factor by which a scale and a shear lengthen any vector.
float stretch_of(const glm::vec3& scale, const glm::vec3& shear);

struct Box {
    glm::vec3 min{std::numeric_limits<float>::infinity()};
    glm::vec3 max{-std::numeric_limits<float>::infinity()};

    [[nodiscard]] bool empty() const { return min.x > max.x; }
    /// The longest side; 0 if empty.
    [[nodiscard]] float extent() const;
    [[nodiscard]] bool holds(const Box& other) const;
    [[nodiscard]] Box grown(float margin) const { return {min - margin, max + margin}; }
    /// Holds all of space if the numbers overflow.
    [[nodiscard]] Box transformed(const Affine& matrix) const;
    void add(const Box& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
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

struct NodeShape {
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
};

/// `clips` holds the curves of each clip.
ModelShape measure_shape(const SceneContent& scene, std::span<const std::vector<Curve>> clips);

}  // namespace galley::pipeline::animation
