#pragma once

#include <galley/format/spatial.hpp>
#include <galley/pipeline/model_content.hpp>

#include <glm/common.hpp>

#include <algorithm>
#include <limits>
#include <span>

namespace galley::pipeline {

struct Box {
    glm::vec3 min{std::numeric_limits<float>::infinity()};
    glm::vec3 max{-std::numeric_limits<float>::infinity()};

    void add(const Box& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
    void add(const glm::vec3& point) { add(Box{point, point}); }

    [[nodiscard]] double largest_extent() const {
        const glm::dvec3 size = glm::dvec3(max) - glm::dvec3(min);
        return std::max({size.x, size.y, size.z, 0.0});
    }
    /// Holds this box once `transform` has moved it.
    [[nodiscard]] Box transformed(const glm::dmat4& transform) const;
};

Box box_of(std::span<const glm::vec3> points);
format::Bounds bounds_of(std::span<const glm::vec3> points);

/// No length grows by more than this under `transform`. Exact unless it shears or scales unevenly.
double largest_stretch(const glm::dmat4& transform);

/// Of every mesh where its bones put it, or of `model.animation` where that has a box.
/// Throws ContentError if they are too large for floats.
format::Bounds model_bounds(const ModelContent& model, std::span<const glm::dmat4> absolute);

}  // namespace galley::pipeline
