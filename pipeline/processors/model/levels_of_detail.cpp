#include "processors/model/levels_of_detail.hpp"

#include "dom/corners.hpp"
#include "dom/directions.hpp"
#include "dom/weld.hpp"
#include "processors/model/patches.hpp"

#include <galley/pipeline/parallel.hpp>

#include <meshoptimizer.h>

#include <algorithm>

namespace galley::pipeline {

namespace {

/// Moves the triangles around each vertex that has thousands to the end, and returns how many
/// indices come before them. The simplifier takes time in the square of that number.
std::size_t set_hubs_aside(const Patch& patch) {
    constexpr std::uint32_t most_uses = 4096;
    Array<std::uint32_t> uses(patch.points.size(), 0);
    for (const std::uint32_t vertex : patch.indices) ++uses[vertex];
    const auto is_hub = [&](std::uint32_t vertex) { return uses[vertex] > most_uses; };
    std::size_t kept = 0;
    for (std::size_t first = 0; first < patch.indices.size(); first += 3) {
        const auto triangle = patch.indices.subspan(first, 3);
        if (std::ranges::any_of(triangle, is_hub)) continue;
        if (kept != first) std::ranges::swap_ranges(triangle, patch.indices.subspan(kept, 3));
        kept += 3;
    }
    return kept;
}

/// On the part's own vertices.
LevelContent halve_patch(const Patch& patch, Borders borders, bool is_whole) {
    // Of the extent. Past this a shape falls apart, as a quad does that loses a corner.
    constexpr float most_error = 0.2F;
    constexpr unsigned cache_size = 16;
    if (patch.indices.empty()) return {};
    const std::size_t count = set_hubs_aside(patch);
    const bool locks = borders == Borders::locked || !is_whole || count < patch.indices.size();
    const float* points = &patch.points[0].x;
    const std::size_t point_count = patch.points.size();

    LevelContent level{IndexCollection(count)};
    IndexCollection& indices = level.indices;
    if (count > 0) {
        indices.resize(meshopt_simplify(indices.data(), patch.indices.data(), count, points,
                                        point_count, sizeof(glm::vec3), count / 6 * 3, most_error,
                                        locks ? meshopt_SimplifyLockBorder : 0, &level.error));
        level.error *= meshopt_simplifyScale(points, point_count, sizeof(glm::vec3));
    }
    const auto around_hubs = patch.indices.subspan(count);
    indices.insert(indices.end(), around_hubs.begin(), around_hubs.end());
    if (is_whole && !has_hub(indices, point_count)) {
        meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), point_count);
    } else {
        meshopt_optimizeVertexCacheFifo(indices.data(), indices.data(), indices.size(), point_count,
                                        cache_size);
    }
    remap(indices, patch.vertices);
    return level;
}

class Simplifier {
public:
    Simplifier(const GeometryContent& geometry, std::span<const glm::vec3> points, Borders borders)
        : vertices_(geometry.vertices), points_(points), borders_(borders) {}

    /// The error is that of this step alone.
    [[nodiscard]] LevelContent halve(const IndexCollection& indices) {
        LevelContent level = simplify(indices, points_);
        if (level.indices.size() > indices.size() * 5 / 8) {
            LevelContent smoothed = simplify_across_hard_edges(indices);
            if (smoothed.indices.size() < level.indices.size()) level = std::move(smoothed);
        }
        ++steps_;
        if (level.indices.empty() || level.indices.size() == indices.size()) return {indices, 0};
        return level;
    }

private:
    /// The cuts between patches stay as they are, so each step cuts elsewhere than the last.
    [[nodiscard]] LevelContent simplify(const IndexCollection& indices,
                                        std::span<const glm::vec3> points) const {
        Patches patches(indices, points, steps_);
        std::vector<LevelContent> pieces(patches.size());
        parallel_for(pieces.size(), [&](std::size_t i) {
            pieces[i] = halve_patch(patches.take(i), borders_, pieces.size() == 1);
        });
        LevelContent level;
        level.indices.reserve(indices.size() / 2);
        for (const LevelContent& piece : pieces) {
            level.indices.insert(level.indices.end(), piece.indices.begin(), piece.indices.end());
            level.error = std::max(level.error, piece.error);
        }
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
    Borders borders_;
    int steps_ = 0;
};

}  // namespace

std::vector<LevelContent> coarser_levels(const GeometryContent& geometry,
                                         std::span<const glm::vec3> points, int count,
                                         Borders borders) {
    Simplifier simplifier(geometry, points, borders);
    std::vector<LevelContent> levels;
    levels.reserve(count);
    for (int i = 0; i < count; ++i) {
        const bool is_stuck = i > 1 && levels[i - 1].indices.size() == levels[i - 2].indices.size();
        const IndexCollection& last = i == 0 ? geometry.indices : levels.back().indices;
        LevelContent level = is_stuck ? LevelContent{last} : simplifier.halve(last);
        if (i > 0) level.error += levels.back().error;
        levels.push_back(std::move(level));
    }
    return levels;
}

}  // namespace galley::pipeline
