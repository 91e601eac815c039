#include "processors/model/position_grid.hpp"

#include "dom/disjoint_sets.hpp"
#include "dom/first_equals.hpp"
#include "processors/model/for_each.hpp"

#include <glm/ext/vector_int3.hpp>
#include <glm/geometric.hpp>

#include <cmath>
#include <numbers>

namespace galley::pipeline {

namespace {

constexpr double world_error = 0.001;
constexpr double grid_span = 65535;
constexpr std::size_t grain = 1U << 16U;

/// The largest power of two up to `value`; 0 outside the range where floats handle one well.
double power_of_two_below(double value) {
    return value > 1e-30 && value < 1e30 ? std::ldexp(1.0, std::ilogb(value)) : 0;
}

/// Rounding moves a point by up to half a cell's diagonal.
double step_within(double tolerance) {
    return power_of_two_below(std::min(tolerance, 1e20) * 2 / std::numbers::sqrt3);
}

/// To the nearest whole number, with no call into the C library.
glm::dvec3 rounded(const glm::dvec3& value) {
    constexpr double no_fraction = 0x1.8p52;
    return (value + no_fraction) - no_fraction;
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

/// A position that its neighbours in other meshes have fixed.
struct Pin {
    std::uint32_t position;
    glm::vec3 value;
};

/// Finds the points at which meshes meet, and one value for each that leaves no crack.
class SharedPoints {
public:
    SharedPoints(const SceneContent& scene, std::span<const glm::dmat4> absolute,
                 std::span<const PositionTolerance> tolerances)
        : scene_(scene), tolerances_(tolerances) {
        for (const MeshContent& mesh : scene.meshes) {
            first_point_.push_back(stored_count_);
            stored_count_ += mesh.positions.size();
        }
        Box world;
        for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
            const NodeContent& node = scene.nodes[i];
            if (!node.mesh) continue;
            glm::dmat4 transform = absolute[i];
            if (node.skin && !scene[*node.skin].joints.empty()) {
                const BoneContent& joint = scene[*node.skin].joints[0];
                transform = absolute[index_of(joint.node)] * glm::dmat4(joint.inverse_bind);
            }
            instances_.push_back({index_of(*node.mesh), placed_count_, transform});
            placed_count_ += scene[*node.mesh].positions.size();
            world.add(tolerances[index_of(*node.mesh)].box.transformed(transform));
        }
        world.add(glm::vec3(0));
        cell_ = power_of_two_below(world.largest_extent() / (1U << 18U));
    }

    /// Instancing can place far more points than the file holds, and the search takes them all.
    [[nodiscard]] bool is_affordable() const {
        return instances_.size() == 1 ||
               (cell_ > 0 && placed_count_ <= 2 * stored_count_ + 4'000'000);
    }

    /// By mesh. `steps` are those of the meshes' own grids, and 0 for a mesh in floats.
    std::vector<std::vector<Pin>> pins(std::span<const double> steps) {
        std::vector<std::vector<Pin>> pins(steps.size());
        const std::vector<Meeting> meetings = find_meetings();
        if (meetings.empty()) return pins;

        // An instanced position may meet different meshes in different places, and has one value.
        DisjointSets sets;
        sets.reset(stored_count_);
        for (const auto& [a, b] : meetings) sets.join(stored(a), stored(b));
        Array<float> shared_steps(stored_count_, 0);
        for (const Meeting& meeting : meetings) {
            float& step = shared_steps[sets.root(stored(meeting[0]))];
            for (const Placed& point : meeting) step = std::max<float>(step, steps[mesh_of(point)]);
        }
        // Where one grid cannot serve both sides, the point stays exactly as it is.
        for (const auto& [a, b] : meetings) {
            float& step = shared_steps[sets.root(stored(a))];
            const double limit =
                std::min(tolerances_[mesh_of(a)].world, tolerances_[mesh_of(b)].world);
            if (step > step_within(limit) || gap(a, b, step) > gap(a, b, 0) + cell_ / 8) step = 0;
        }
        for (const Meeting& meeting : meetings) {
            const float step = shared_steps[sets.root(stored(meeting[0]))];
            for (const Placed& point : meeting) {
                pins[mesh_of(point)].push_back({point.position, snapped(local(point), step)});
            }
        }
        return pins;
    }

private:
    struct Instance {
        std::uint32_t mesh;
        std::size_t first_placed;
        glm::dmat4 transform;
    };
    struct Placed {
        std::uint32_t instance;
        std::uint32_t position;
    };
    using Meeting = std::array<Placed, 2>;

    [[nodiscard]] std::uint32_t mesh_of(Placed point) const {
        return instances_[point.instance].mesh;
    }
    [[nodiscard]] std::uint32_t stored(Placed point) const {
        return first_point_[mesh_of(point)] + point.position;
    }
    [[nodiscard]] const glm::vec3& local(Placed point) const {
        return scene_.meshes[mesh_of(point)].positions[point.position];
    }
    [[nodiscard]] glm::dvec3 world(Placed point, double step) const {
        return instances_[point.instance].transform * glm::dvec4(snapped(local(point), step), 1);
    }
    [[nodiscard]] double gap(Placed a, Placed b, double step) const {
        return glm::distance(world(a, step), world(b, step));
    }
    [[nodiscard]] Placed placed_at(std::size_t index) const {
        const auto instance =
            std::ranges::upper_bound(instances_, index, {}, &Instance::first_placed) - 1;
        return {static_cast<std::uint32_t>(instance - instances_.begin()),
                static_cast<std::uint32_t>(index - instance->first_placed)};
    }

    /// Each placed point's cell, and then a second cell for each of `near_walls`: floats' rounding
    /// may put the other side of a meeting just across a cell's wall.
    [[nodiscard]] Array<glm::ivec3> list_cells(std::vector<Placed>& near_walls) const {
        constexpr double margin = 1.0 / 16;
        Array<glm::ivec3> cells(placed_count_);
        std::vector<std::vector<std::pair<Placed, glm::ivec3>>> seconds(
            range_count(placed_count_, grain));
        parallel_ranges(placed_count_, grain, [&](std::size_t begin, std::size_t end) {
            Placed point = placed_at(begin);
            for (std::size_t i = begin; i < end; ++i, ++point.position) {
                if (point.position == scene_.meshes[mesh_of(point)].positions.size()) {
                    point = {point.instance + 1, 0};
                }
                const glm::dvec3 at = world(point, 0) * (1 / cell_);
                cells[i] = rounded(at);
                const glm::ivec3 second = rounded(at + margin);
                if (second != cells[i]) seconds[begin / grain].emplace_back(point, second);
            }
        });
        for (const auto& range : seconds) {
            for (const auto& [point, cell] : range) {
                near_walls.push_back(point);
                cells.push_back(cell);
            }
        }
        return cells;
    }

    [[nodiscard]] std::vector<Meeting> find_meetings() const {
        if (instances_.size() < 2) return {};
        std::vector<Placed> near_walls;
        const Array<glm::ivec3> cells = list_cells(near_walls);
        const auto first =
            first_with_same_key(cells.size(), [&](std::size_t i) { return cells[i]; });
        if (!first) return {};

        const auto point_at = [&](std::size_t i) {
            return i < placed_count_ ? placed_at(i) : near_walls[i - placed_count_];
        };
        std::vector<bool> is_shared(cells.size());
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const std::uint32_t other = (*first)[i];
            if (other != i && point_at(other).instance != point_at(i).instance)
                is_shared[other] = true;
        }
        std::vector<Meeting> meetings;
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const std::uint32_t other = (*first)[i];
            if (other != i && is_shared[other]) meetings.push_back({point_at(other), point_at(i)});
        }
        return meetings;
    }

    const SceneContent& scene_;
    std::span<const PositionTolerance> tolerances_;
    std::vector<Instance> instances_;
    std::vector<std::size_t> first_point_;
    std::size_t stored_count_ = 0;
    std::size_t placed_count_ = 0;
    /// Points that round to one world cell of this size count as one.
    double cell_ = 0;
};

format::Grid snap_mesh(MeshContent& mesh, Box box, double step, std::span<const Pin> pins) {
    for (const Pin& pin : pins) {
        mesh.positions[pin.position] = pin.value;
        box.add(pin.value);
        if (snapped(pin.value, step) != pin.value) step = 0;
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
    SharedPoints shared(scene, absolute, tolerances);
    if (!shared.is_affordable()) return grids;

    const std::vector<std::vector<Pin>> pins = shared.pins(steps);
    for_each_mesh(scene, [&](std::size_t mesh) {
        grids[mesh] = snap_mesh(scene.meshes[mesh], tolerances[mesh].box, steps[mesh], pins[mesh]);
    });
    return grids;
}

}  // namespace galley::pipeline
