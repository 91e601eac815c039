#pragma once

#include <galley/buffer.hpp>
#include <galley/format/spatial.hpp>
#include <galley/octree.hpp>
#include <galley/vertex_input.hpp>

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include <vector>

namespace galley::viewer {

/// Copies of one model on a square grid. A single one stays where the model is.
class Instances {
public:
    struct Visible {
        /// From the eye to the nearest that the model can reach.
        float distance = 0;
        std::uint32_t index = 0;
    };

    Instances(DeviceContext& context, const format::Bounds& model, std::uint32_t count);

    [[nodiscard]] const format::BoundingBox& box() const { return box_; }
    /// As much around the middle as a picture can show clearly.
    [[nodiscard]] const format::BoundingBox& middle() const { return middle_; }

    /// Finds those in `frustum`, and puts their matrices on the device.
    void cull(const Frustum& frustum, const glm::vec3& eye);
    /// From the nearest.
    [[nodiscard]] std::span<const Visible> visible() const { return visible_; }
    [[nodiscard]] glm::mat4 world(const Visible& instance) const;
    /// `instance_world` for the visible ones from `first` to before `end`, in either order.
    [[nodiscard]] VertexStream stream(std::size_t first, std::size_t end, bool farthest_first);

private:
    format::BoundingSphere sphere_;
    std::vector<glm::vec3> places_;
    format::BoundingBox box_;
    format::BoundingBox middle_;
    Octree octree_;
    std::vector<Visible> visible_;
    /// The visible ones from the nearest, then again from the farthest.
    Ref<VertexBuffer> matrices_;
};

}  // namespace galley::viewer
