#include "instances.hpp"

#include "camera.hpp"
#include "failure.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace galley::viewer {
namespace {

constexpr std::array<VertexElement, 1> matrix_elements{
    {{"instance_world", VertexFormat::float32x4, 0}}};

float spacing_of(const format::BoundingBox& box) {
    const glm::vec3 size = to_glm(box.max) - to_glm(box.min);
    return 1.3F * std::max({size.x, size.y / 2, size.z});
}

std::vector<glm::vec3> place_on_grid(std::uint32_t count, float spacing) {
    const auto columns = static_cast<std::uint32_t>(std::ceil(std::sqrt(count)));
    const std::uint32_t rows = (count + columns - 1) / columns;
    const glm::vec3 middle = glm::vec3(columns - 1, 0, rows - 1) / 2.0F;
    std::vector<glm::vec3> places(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        places[i] = (glm::vec3(i % columns, 0, i / columns) - middle) * spacing;
    }
    return places;
}

/// `box` as it sweeps from one place to another, on the ground.
format::BoundingBox swept(format::BoundingBox box, const glm::vec3& from, const glm::vec3& to) {
    for (const int axis : {0, 2}) {
        box.min[axis] += from[axis];
        box.max[axis] += to[axis];
    }
    return box;
}

}  // namespace

Instances::Instances(DeviceContext& context, const format::Bounds& model, std::uint32_t count)
    : sphere_(model.sphere),
      places_(place_on_grid(count, spacing_of(model.box))),
      box_(swept(model.box, places_[0], -places_[0])),
      octree_(box_),
      matrices_(check(VertexBuffer::create(context, {matrix_elements, sizeof(glm::mat4)}, 2 * count,
                                           ResourcePool::managed,
                                           {.write_only = true, .dynamic = true}))) {
    const glm::vec3 reach = glm::min(-places_[0], 4 * spacing_of(model.box));
    middle_ = swept(model.box, -reach, reach);
    for (std::uint32_t i = 0; i < count; ++i) {
        check(octree_.insert(swept(model.box, places_[i], places_[i]), i));
    }
}

void Instances::cull(const Frustum& frustum, const glm::vec3& eye) {
    visible_.clear();
    octree_.query(frustum, [&](std::uint32_t index) {
        const float distance = glm::distance(places_[index] + to_glm(sphere_.center), eye);
        visible_.push_back({std::max(distance - sphere_.radius, 0.0F), index});
    });
    if (visible_.empty()) return;
    std::ranges::sort(visible_, {},
                      [](const Visible& item) { return std::tuple(item.distance, item.index); });

    std::vector<glm::mat4> matrices(2 * visible_.size());
    for (std::size_t i = 0; i < visible_.size(); ++i) {
        matrices[i] = matrices[matrices.size() - 1 - i] = world(visible_[i]);
    }
    check(matrices_->set_data(std::span(matrices)));
}

glm::mat4 Instances::world(const Visible& instance) const {
    glm::mat4 matrix(1);
    matrix[3] = glm::vec4(places_[instance.index], 1);
    return matrix;
}

VertexStream Instances::stream(std::size_t first, std::size_t end, bool farthest_first) {
    const std::size_t start = farthest_first ? 2 * visible_.size() - end : first;
    return {matrix_elements, sizeof(glm::mat4), check(matrices_->handle()),
            start * sizeof(glm::mat4), true};
}

}  // namespace galley::viewer
