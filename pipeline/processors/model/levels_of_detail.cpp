#include "processors/model/levels_of_detail.hpp"

#include "dom/corners.hpp"
#include "dom/directions.hpp"
#include "dom/weld.hpp"

#include <meshoptimizer.h>

#include <algorithm>

namespace galley::pipeline {

namespace {

class Simplifier {
public:
    Simplifier(const GeometryContent& geometry, std::span<const glm::vec3> points, Borders borders)
        : vertices_(geometry.vertices),
          points_(points),
          options_(borders == Borders::locked ? meshopt_SimplifyLockBorder : 0),
          scale_(meshopt_simplifyScale(&points[0].x, points.size(), sizeof(glm::vec3))) {}

    /// The error is that of this step alone.
    [[nodiscard]] LevelContent halve(const IndexCollection& indices) const {
        LevelContent level = simplify(indices, points_);
        if (level.indices.size() > indices.size() * 5 / 8) {
            LevelContent smoothed = simplify_across_hard_edges(indices);
            if (smoothed.indices.size() < level.indices.size()) level = std::move(smoothed);
        }
        if (level.indices.empty() || level.indices.size() == indices.size()) return {indices, 0};
        if (!has_hub(level.indices, points_.size())) {
            meshopt_optimizeVertexCache(level.indices.data(), level.indices.data(),
                                        level.indices.size(), points_.size());
        }
        return level;
    }

private:
    [[nodiscard]] LevelContent simplify(const IndexCollection& indices,
                                        std::span<const glm::vec3> points) const {
        constexpr float any_error = 1;
        LevelContent level{IndexCollection(indices.size())};
        level.indices.resize(meshopt_simplify(
            level.indices.data(), indices.data(), indices.size(), &points[0].x, points.size(),
            sizeof(glm::vec3), indices.size() / 6 * 3, any_error, options_, &level.error));
        level.error *= scale_;
        return level;
    }

    /// The simplifier leaves a point alone where three or more vertices meet, as at every corner of
    /// a faceted mesh. So it gets one vertex for all that differ only in their normals, and each
    /// new corner then takes the one of those that suits its face.
    [[nodiscard]] LevelContent simplify_across_hard_edges(IndexCollection indices) const {
        std::vector<const VertexChannel*> seams;
        for (const VertexChannel& values : vertices_.channels) {
            if (values.name != channel::normal && values.name != channel::tangent)
                seams.push_back(&values);
        }
        Array<std::uint32_t> groups = first_alike(vertices_, seams);
        Array<glm::vec3> group_points;
        for (std::uint32_t vertex = 0; vertex < groups.size(); ++vertex) {
            const bool is_first = groups[vertex] == vertex;
            groups[vertex] = is_first ? group_points.size() : groups[groups[vertex]];
            if (is_first) group_points.push_back(points_[vertex]);
        }
        remap(indices, groups);
        LevelContent level = simplify(indices, group_points);

        const CornersByPoint members(groups, group_points.size());
        const auto normals = vertices_.get<glm::vec3>(channel::normal);
        for (std::size_t first = 0; first < level.indices.size(); first += 3) {
            const std::span corners(&level.indices[first], 3);
            const glm::vec3& a = group_points[corners[0]];
            const glm::vec3 facing = unit_or_zero(
                glm::cross(group_points[corners[1]] - a, group_points[corners[2]] - a));
            for (std::uint32_t& corner : corners) {
                corner = std::ranges::max(members[corner], {}, [&](std::uint32_t vertex) {
                    return glm::dot(normals[vertex], facing);
                });
            }
        }
        return level;
    }

    const VertexContent& vertices_;
    std::span<const glm::vec3> points_;
    unsigned options_;
    float scale_;
};

}  // namespace

std::vector<LevelContent> coarser_levels(const GeometryContent& geometry,
                                         std::span<const glm::vec3> points, int count,
                                         Borders borders) {
    const Simplifier simplifier(geometry, points, borders);
    std::vector<LevelContent> levels;
    levels.reserve(count);
    for (int i = 0; i < count; ++i) {
        LevelContent level = simplifier.halve(i == 0 ? geometry.indices : levels.back().indices);
        if (i > 0) level.error += levels.back().error;
        levels.push_back(std::move(level));
    }
    return levels;
}

}  // namespace galley::pipeline
