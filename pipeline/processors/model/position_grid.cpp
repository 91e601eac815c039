#include "processors/model/position_grid.hpp"

#include "dom/disjoint_sets.hpp"
#include "dom/for_each.hpp"
#include "processors/model/meetings.hpp"

#include <glm/geometric.hpp>

#include <bit>
#include <cmath>
#include <numbers>

namespace galley::pipeline {

namespace {

constexpr double world_error = 0.001;
constexpr double grid_span = 65535;
constexpr std::size_t grain = 1U << 16U;

/// Rounding moves a point by up to half a cell's diagonal.
double step_within(double tolerance) {
    return power_of_two_below(std::min(tolerance, 1e20) * 2 / std::numbers::sqrt3);
}

glm::vec3 snapped(const glm::vec3& point, double step) {
    return step == 0 ? point : glm::vec3(rounded(glm::dvec3(point) * (1 / step)) * step);
}

/// The most that each node's absolute transform stretches, at rest or in any clip.
std::vector<double> node_stretches(const SceneContent& scene) {
    std::vector<double> stretches;
    stretches.reserve(scene.nodes.size());
    for (const NodeContent& node : scene.nodes)
        stretches.push_back(largest_stretch(node.transform.matrix()));
    for (const AnimationContent& clip : scene.animations) {
        for (const AnimationChannel& keys : clip.channels) {
            if (keys.property != AnimatedProperty::scale) continue;
            const bool cubic = keys.interpolation == Interpolation::cubic;
            double& stretch = stretches[index_of(keys.node)];
            for (std::size_t i = 0; i < keys.values.size(); ++i) {
                if (!cubic || i / 3 % 3 == 1)
                    stretch = std::max<double>(stretch, std::abs(keys.values[i]));
            }
        }
    }
    for (std::size_t i = 0; i < stretches.size(); ++i) {
        if (const auto parent = scene.nodes[i].parent) stretches[i] *= stretches[index_of(*parent)];
    }
    return stretches;
}

/// Marks a position that meets no other mesh.
constexpr float unshared = -1;

/// For the positions of each mesh in turn, the step of the one grid that leaves no crack there.
struct SharedSteps {
    std::vector<std::size_t> first_positions{0};
    /// Empty if no meshes meet. A step of 0 keeps a position exactly as it is.
    Array<float> steps;

    [[nodiscard]] std::span<const float> of(std::size_t mesh) const {
        if (steps.empty()) return {};
        return {steps.data() + first_positions[mesh], steps.data() + first_positions[mesh + 1]};
    }
};

bool opens_crack(const PlacedMeshes& placed, const Meeting& meeting, double step) {
    const auto moved = [&](PlacedPoint point) {
        return placed.instance(point).transform * glm::dvec4(snapped(placed.local(point), step), 1);
    };
    const auto [a, b] = meeting;
    return glm::distance(moved(a), moved(b)) >
           glm::distance(placed.world(a), placed.world(b)) +
               std::min(placed.instance(a).noise, placed.instance(b).noise);
}

/// `own_steps` are those of the meshes' own grids, and 0 for a mesh in floats.
SharedSteps share_steps(const SceneContent& scene, const PlacedMeshes& placed,
                        std::span<const PositionTolerance> tolerances,
                        std::span<const double> own_steps) {
    SharedSteps shared;
    const std::vector<Meeting> meetings = placed.meetings();
    if (meetings.empty()) return shared;
    for (const MeshContent& mesh : scene.meshes)
        shared.first_positions.push_back(shared.first_positions.back() + mesh.positions.size());
    const auto mesh_of = [&](PlacedPoint point) { return placed.instance(point).mesh; };
    const auto stored = [&](PlacedPoint point) {
        return static_cast<std::uint32_t>(shared.first_positions[mesh_of(point)] + point.position);
    };

    // An instanced position may meet different meshes in different places, and has one value.
    DisjointSets sets;
    sets.reset(shared.first_positions.back());
    for (const auto& [a, b] : meetings) sets.join(stored(a), stored(b));
    shared.steps.assign(shared.first_positions.back(), unshared);
    for (const auto& [a, b] : meetings) {
        float& step = shared.steps[sets.root(stored(a))];
        step = std::max<float>(step, std::max(own_steps[mesh_of(a)], own_steps[mesh_of(b)]));
    }
    for (const auto& [a, b] : meetings) {
        float& step = shared.steps[sets.root(stored(a))];
        if (step == 0) continue;
        const double limit = std::min(tolerances[mesh_of(a)].world, tolerances[mesh_of(b)].world);
        if (step > step_within(limit) || !placed.coincide(a, b) ||
            opens_crack(placed, {a, b}, step))
            step = 0;
    }
    for (std::uint32_t i = 0; i < shared.steps.size(); ++i)
        shared.steps[i] = shared.steps[sets.root(i)];
    return shared;
}

format::Grid snap_mesh(MeshContent& mesh, Box box, double step,
                       std::span<const float> shared_steps) {
    for (std::size_t i = 0; i < shared_steps.size(); ++i) {
        if (shared_steps[i] == unshared) continue;
        const glm::vec3 pinned = mesh.positions[i] = snapped(mesh.positions[i], shared_steps[i]);
        box.add(pinned);
        if (snapped(pinned, step) != pinned) step = 0;
    }
    const format::Grid grid = grid_over(box, step);
    if (grid.step == 0) return grid;
    parallel_ranges(mesh.positions.size(), grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            mesh.positions[i] = snapped(mesh.positions[i], step);
    });
    return grid;
}

}  // namespace

double power_of_two_below(double value) {
    constexpr std::uint64_t exponent_bits = 0x7ff0'0000'0000'0000;
    if (!(value > 1e-30 && value < 1e30)) return 0;
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & exponent_bits);
}

format::Grid grid_over(const Box& box, double step) {
    if (step == 0) return {};
    const glm::vec3 origin = snapped(box.min, step);
    const Box cells{origin, snapped(box.max, step)};
    if (!(cells.largest_extent() / step <= grid_span)) return {};
    return {std::bit_cast<format::Vector3>(origin), static_cast<float>(step)};
}

format::Grid finest_grid_over(const Box& box) {
    const double extent = box.largest_extent();
    return grid_over(box, 2 * power_of_two_below(extent > 0 ? extent / (grid_span - 1) : 0x1p-24));
}

std::vector<PositionTolerance> position_tolerances(const SceneContent& scene) {
    const std::vector<double> stretches = node_stretches(scene);
    std::vector<double> skin_stretches(scene.skins.size());
    for (std::size_t skin = 0; skin < scene.skins.size(); ++skin) {
        for (const BoneContent& joint : scene.skins[skin].joints) {
            skin_stretches[skin] =
                std::max(skin_stretches[skin],
                         stretches[index_of(joint.node)] * largest_stretch(joint.inverse_bind));
        }
    }

    std::vector<PositionTolerance> tolerances(scene.meshes.size());
    for_each_mesh(scene, [&](std::size_t mesh) {
        tolerances[mesh].box = box_of(scene.meshes[mesh].positions);
    });
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const NodeContent& node = scene.nodes[i];
        if (!node.mesh) continue;
        const double stretch = node.skin ? skin_stretches[index_of(*node.skin)] : stretches[i];
        double& world = tolerances[index_of(*node.mesh)].world;
        if (stretch > 0) world = std::min(world, world_error / stretch);
    }
    return tolerances;
}

std::vector<format::Grid> snap_positions(SceneContent& scene, std::span<const glm::dmat4> absolute,
                                         std::span<const PositionTolerance> tolerances) {
    std::vector<format::Grid> grids(scene.meshes.size());
    std::vector<double> steps;
    steps.reserve(tolerances.size());
    for (const PositionTolerance& tolerance : tolerances) {
        steps.push_back(grid_over(tolerance.box, step_within(tolerance.least())).step);
    }
    const PlacedMeshes placed(scene, absolute, tolerances);
    if (!placed.is_affordable()) return grids;

    const SharedSteps shared = share_steps(scene, placed, tolerances, steps);
    for_each_mesh(scene, [&](std::size_t mesh) {
        grids[mesh] =
            snap_mesh(scene.meshes[mesh], tolerances[mesh].box, steps[mesh], shared.of(mesh));
    });
    return grids;
}

}  // namespace galley::pipeline
