#include "processors/model/patches.hpp"

#include <glm/ext/matrix_float3x3.hpp>

#include <algorithm>
#include <numeric>

namespace galley::pipeline {

namespace {

constexpr std::size_t most_whole_triangles = 1U << 16U;
/// Small enough for meshoptimizer's tables to stay in a core's cache.
constexpr std::size_t patch_triangles = 1U << 14U;

Regions cut(std::span<const std::uint32_t> indices, std::span<const glm::vec3> points, int slant) {
    if (indices.size() / 3 <= most_whole_triangles)
        return {IndexCollection(indices.begin(), indices.end()), {0, indices.size()}};

    // A third of the size, so that no point overflows.
    const glm::mat3 turn = glm::mat3(2, 2, -1, -1, 2, 2, 2, -1, 2) / 9.0F;
    Array<glm::vec3> turned;
    if (slant % 2 == 1) {
        turned.resize(points.size());
        std::ranges::transform(points, turned.begin(),
                               [&](const glm::vec3& point) { return turn * point; });
        points = turned;
    }
    Array<std::uint32_t> themselves(points.size());
    std::iota(themselves.begin(), themselves.end(), 0);
    return sort_into_regions(indices, points, themselves, patch_triangles);
}

}  // namespace

Patches::Patches(std::span<const std::uint32_t> indices, std::span<const glm::vec3> points,
                 int slant)
    : points_(points), regions_(cut(indices, points, slant)) {}

Patch Patches::take(std::size_t patch) {
    Patch taken{regions_[patch], renumber_sparse(regions_[patch])};
    taken.points.resize(taken.vertices.size());
    std::ranges::transform(taken.vertices, taken.points.begin(),
                           [&](std::uint32_t vertex) { return points_[vertex]; });
    return taken;
}

}  // namespace galley::pipeline
