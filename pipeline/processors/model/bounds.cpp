#include "processors/model/bounds.hpp"

#include <galley/pipeline/parallel.hpp>

#include <glm/ext/matrix_double3x3.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace galley::pipeline {

namespace {

constexpr std::size_t grain = 1U << 17U;

Box to_box(const format::BoundingBox& box) {
    return {std::bit_cast<glm::vec3>(box.min), std::bit_cast<glm::vec3>(box.max)};
}

glm::vec3 center_of(const Box& box) { return box.min / 2.0F + box.max / 2.0F; }

double half_diagonal(const Box& box) {
    return glm::distance(glm::dvec3(box.min), glm::dvec3(box.max)) / 2;
}

format::Bounds to_bounds(const Box& box, double radius) {
    // The margin covers the rounding of the radius, and of a game's own distance test.
    return {
        {std::bit_cast<format::Vector3>(box.min), std::bit_cast<format::Vector3>(box.max)},
        {std::bit_cast<format::Vector3>(center_of(box)), static_cast<float>(radius * (1 + 1e-6))}};
}

}  // namespace

Box Box::transformed(const glm::dmat4& transform) const {
    glm::dvec3 low(transform[3]);
    glm::dvec3 high = low;
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3 from = glm::dvec3(transform[axis]) * double{min[axis]};
        const glm::dvec3 to = glm::dvec3(transform[axis]) * double{max[axis]};
        low += glm::min(from, to);
        high += glm::max(from, to);
    }
    return {low, high};
}

Box box_of(std::span<const glm::vec3> points) {
    std::vector<Box> boxes(range_count(points.size(), grain));
    parallel_ranges(points.size(), grain, [&](std::size_t begin, std::size_t end) {
        Box box;
        for (std::size_t i = begin; i < end; ++i) box.add(points[i]);
        boxes[begin / grain] = box;
    });
    Box whole;
    for (const Box& box : boxes) whole.add(box);
    return whole;
}

format::Bounds bounds_of(std::span<const glm::vec3> points) {
    const Box box = box_of(points);
    const glm::dvec3 center = center_of(box);
    std::vector<double> squares(range_count(points.size(), grain));
    parallel_ranges(points.size(), grain, [&](std::size_t begin, std::size_t end) {
        double largest = 0;
        for (std::size_t i = begin; i < end; ++i) {
            const glm::dvec3 offset = glm::dvec3(points[i]) - center;
            largest = std::max(largest, glm::dot(offset, offset));
        }
        squares[begin / grain] = largest;
    });
    return to_bounds(box, std::sqrt(std::ranges::max(squares)));
}

double largest_stretch(const glm::dmat4& transform) {
    const glm::dmat3 linear(transform);
    const glm::dmat3 products = glm::transpose(linear) * linear;
    double largest = 0;
    for (int i = 0; i < 3; ++i)
        largest = std::max(largest, glm::dot(glm::abs(products[i]), glm::dvec3(1)));
    return std::sqrt(largest);
}

format::Bounds model_bounds(const ModelContent& model, std::span<const glm::dmat4> absolute) {
    if (model.meshes.empty()) return {};
    const auto for_each_instance = [&](const auto& visit) {
        for (std::size_t bone = 0; bone < model.bones.size(); ++bone) {
            if (const auto mesh = model.bones[bone].mesh)
                visit(model.meshes[index_of(*mesh)].bounds, absolute[bone]);
        }
    };

    Box box;
    double radius = 0;
    if (model.animation.box) {
        box = to_box(*model.animation.box);
        radius = half_diagonal(box);
    } else {
        for_each_instance([&](const format::Bounds& bounds, const glm::dmat4& transform) {
            box.add(to_box(bounds.box).transformed(transform));
        });
        for_each_instance([&](const format::Bounds& bounds, const glm::dmat4& transform) {
            const glm::dvec3 center =
                transform * glm::dvec4(std::bit_cast<glm::vec3>(bounds.sphere.center), 1);
            radius = std::max(radius, glm::distance(center, glm::dvec3(center_of(box))) +
                                          bounds.sphere.radius * largest_stretch(transform));
        });
        radius = std::min(radius, half_diagonal(box));
    }
    const format::Bounds bounds = to_bounds(box, radius);
    if (!std::isfinite(static_cast<float>(half_diagonal(box))) ||
        !std::isfinite(bounds.sphere.radius)) {
        throw ContentError("the model's transforms take it past the range of finite numbers");
    }
    return bounds;
}

}  // namespace galley::pipeline
