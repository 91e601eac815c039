// The points at which a scene's meshes touch, at rest.
#pragma once

#include "processors/model/position_grid.hpp"

#include <array>
#include <span>
#include <vector>

namespace galley::pipeline {

/// A mesh where one node shows it.
struct MeshInstance {
    std::uint32_t mesh = 0;
    std::span<const glm::vec3> positions;
    glm::dmat4 transform{1};
    /// How far the rounding of floats may have moved one of its points, in the world.
    double noise = 0;
};

struct PlacedPoint {
    std::uint32_t instance;
    std::uint32_t position;
};

using Meeting = std::array<PlacedPoint, 2>;

class PlacedMeshes {
public:
    /// It points into `scene`.
    PlacedMeshes(const SceneContent& scene, std::span<const glm::dmat4> absolute,
                 std::span<const PositionTolerance> tolerances);

    /// Instancing can place far more points than the file holds, and the search takes them all.
    [[nodiscard]] bool is_affordable() const;

    /// Pairs that link all the points at each place that instances share. In a dense crowd of
    /// points, a pair may be near without coinciding.
    [[nodiscard]] std::vector<Meeting> meetings() const;

    [[nodiscard]] const MeshInstance& instance(PlacedPoint point) const {
        return instances_[point.instance];
    }
    [[nodiscard]] const glm::vec3& local(PlacedPoint point) const {
        return instance(point).positions[point.position];
    }
    [[nodiscard]] glm::dvec3 world(PlacedPoint point) const {
        return instance(point).transform * glm::dvec4(local(point), 1);
    }
    [[nodiscard]] bool coincide(PlacedPoint a, PlacedPoint b) const;

private:
    struct Cells {
        Array<PlacedPoint> points;
        Array<glm::ivec3> cells;
    };

    [[nodiscard]] Cells list_cells() const;
    void split_by_place(std::span<const PlacedPoint> points, std::span<std::uint32_t> first) const;

    std::vector<MeshInstance> instances_;
    /// How many points the instances before each have, and then all.
    std::vector<std::size_t> first_placed_{0};
    std::size_t stored_count_ = 0;
    /// Only points that round to one world cell of this size are compared.
    double cell_ = 0;
};

}  // namespace galley::pipeline
