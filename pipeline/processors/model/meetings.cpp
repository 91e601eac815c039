#include "processors/model/meetings.hpp"

#include "dom/first_equals.hpp"

#include <glm/ext/vector_int3.hpp>
#include <glm/geometric.hpp>

namespace galley::pipeline {

namespace {

constexpr std::size_t points_per_task = 1U << 16U;

/// For the first point of each set, whether the set has points of several instances.
std::vector<bool> mixed_sets(std::span<const PlacedPoint> points,
                             std::span<const std::uint32_t> first) {
    std::vector<bool> is_mixed(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (points[first[i]].instance != points[i].instance) is_mixed[first[i]] = true;
    }
    return is_mixed;
}

}  // namespace

PlacedMeshes::PlacedMeshes(const SceneContent& scene, std::span<const glm::dmat4> absolute,
                           std::span<const PositionTolerance> tolerances) {
    for (const MeshContent& mesh : scene.meshes) stored_count_ += mesh.positions.size();
    instances_.reserve(scene.nodes.size());
    Box whole;
    whole.add(glm::vec3(0));
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const NodeContent& node = scene.nodes[i];
        if (!node.mesh) continue;
        glm::dmat4 transform = absolute[i];
        if (node.skin && !scene[*node.skin].joints.empty()) {
            const BoneContent& joint = scene[*node.skin].joints[0];
            transform = absolute[index_of(joint.node)] * glm::dmat4(joint.inverse_bind);
        }
        Box box = tolerances[index_of(*node.mesh)].box.transformed(transform);
        whole.add(box);
        box.add(glm::vec3(0));
        box.add(glm::vec3(transform[3]));
        instances_.push_back({index_of(*node.mesh), scene[*node.mesh].positions, transform,
                              box.largest_extent() * 0x1p-21});
        first_placed_.push_back(first_placed_.back() + instances_.back().positions.size());
    }
    cell_ = power_of_two_below(whole.largest_extent() * 0x1p-18);
}

bool PlacedMeshes::is_affordable() const {
    return instances_.size() < 2 ||
           (cell_ > 0 && first_placed_.back() <= 4 * stored_count_ + 250'000);
}

bool PlacedMeshes::coincide(PlacedPoint a, PlacedPoint b) const {
    return glm::distance(world(a), world(b)) <= instance(a).noise + instance(b).noise;
}

/// Each placed point's cell, and then a second cell for those that are near a wall: floats'
/// rounding may put the other side of a meeting just across it.
PlacedMeshes::Cells PlacedMeshes::list_cells() const {
    constexpr double margin = 1.0 / 16;
    const std::size_t count = first_placed_.back();
    Cells all;
    // Room for the usual number of second cells.
    all.points.reserve(count + count / 4);
    all.cells.reserve(count + count / 4);
    all.points.resize(count);
    all.cells.resize(count);
    std::vector<Cells> seconds(range_count(count, points_per_task));
    parallel_ranges(count, points_per_task, [&](std::size_t begin, std::size_t end) {
        const auto start = std::ranges::upper_bound(first_placed_, begin) - 1;
        PlacedPoint point{static_cast<std::uint32_t>(start - first_placed_.begin()),
                          static_cast<std::uint32_t>(begin - *start)};
        Cells near_walls;
        for (std::size_t i = begin; i < end; ++i, ++point.position) {
            if (point.position == instance(point).positions.size()) point = {point.instance + 1, 0};
            const glm::dvec3 at = world(point) * (1 / cell_);
            all.points[i] = point;
            all.cells[i] = rounded(at);
            const glm::ivec3 second = rounded(at + margin);
            if (second == all.cells[i]) continue;
            near_walls.points.push_back(point);
            near_walls.cells.push_back(second);
        }
        seconds[begin / points_per_task] = std::move(near_walls);
    });
    for (const Cells& range : seconds) {
        all.points.insert(all.points.end(), range.points.begin(), range.points.end());
        all.cells.insert(all.cells.end(), range.cells.begin(), range.cells.end());
    }
    return all;
}

/// Turns the first point of each one's cell into the first at its very place. In a wide scene a
/// cell is millimetres across, and may hold many places.
void PlacedMeshes::split_by_place(std::span<const PlacedPoint> points,
                                  std::span<std::uint32_t> first) const {
    constexpr int places_compared = 16;
    const std::vector<bool> is_mixed = mixed_sets(points, first);
    // 0 after a cell's last.
    Array<std::uint32_t> next_place(points.size(), 0);
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        if (first[i] == i || !is_mixed[first[i]]) continue;
        std::uint32_t place = first[i];
        for (int compared = 0; compared < places_compared; ++compared) {
            if (coincide(points[place], points[i])) {
                first[i] = place;
                break;
            }
            if (next_place[place] == 0) {
                first[i] = next_place[place] = i;
                break;
            }
            place = next_place[place];
        }
    }
}

std::vector<Meeting> PlacedMeshes::meetings() const {
    if (instances_.size() < 2) return {};
    const Cells all = list_cells();
    auto first = first_with_same_key(all.cells.size(), [&](std::size_t i) { return all.cells[i]; });
    if (!first) return {};
    split_by_place(all.points, *first);

    const std::vector<bool> is_shared = mixed_sets(all.points, *first);
    std::vector<Meeting> meetings;
    for (std::size_t i = 0; i < all.points.size(); ++i) {
        const std::uint32_t other = (*first)[i];
        if (other != i && is_shared[other]) meetings.push_back({all.points[other], all.points[i]});
    }
    return meetings;
}

}  // namespace galley::pipeline
