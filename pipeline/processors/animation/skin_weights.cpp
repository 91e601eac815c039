#include "processors/animation/skin_weights.hpp"

#include <galley/pipeline/parallel.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

namespace galley::pipeline::animation {

namespace {

constexpr std::size_t max_influences = 8;
/// A `joints` element has 16 bits.
constexpr std::size_t max_joints = 65536;
/// 255 divides it, so weights that the source has in bytes stay whole bytes.
constexpr std::uint32_t whole_weight = 65535;

struct Influence {
    std::uint32_t joint = 0;
    double weight = 0;
};

struct InfluenceSet {
    std::span<const glm::uvec4> joints;
    std::span<const glm::vec4> weights;
};

bool is_influence(const VertexChannel& values) {
    return channel::is_set_of(values.name, "joints") || channel::is_set_of(values.name, "weights");
}

std::vector<InfluenceSet> influence_sets(const VertexContent& vertices) {
    std::vector<InfluenceSet> sets;
    for (const VertexChannel& values : vertices.channels) {
        if (!channel::is_set_of(values.name, "joints")) continue;
        const auto weights = vertices.get<glm::vec4>("weights" + values.name.substr(6));
        if (!weights.empty()) sets.push_back({values.values<glm::uvec4>(), weights});
    }
    return sets;
}

/// A vertex's largest influences, one for each joint, from the largest.
void gather(std::span<const InfluenceSet> sets, std::size_t vertex, std::vector<Influence>& found) {
    found.clear();
    for (const InfluenceSet& set : sets) {
        for (int i = 0; i < 4; ++i) {
            const float weight = set.weights[vertex][i];
            if (weight > 0 && std::isfinite(weight))
                found.push_back({set.joints[vertex][i], weight});
        }
    }
    if (found.size() < 2) return;
    const auto heavier = [](const Influence& a, const Influence& b) {
        return a.weight != b.weight ? a.weight > b.weight : a.joint < b.joint;
    };
    std::ranges::sort(found, {}, [](const Influence& i) { return std::pair(i.joint, i.weight); });
    std::size_t last = 0;
    for (std::size_t i = 1; i < found.size(); ++i) {
        if (found[i].joint == found[last].joint) {
            found[last].weight += found[i].weight;
        } else {
            found[++last] = found[i];
        }
    }
    found.resize(last + 1);
    std::ranges::sort(found, heavier);
    found.resize(std::min(found.size(), max_influences));
}

/// Whole parts of `whole_weight` in proportion to the weights, which sum to it and do not ascend.
std::array<std::uint32_t, max_influences> apportion(std::span<const Influence> influences) {
    double total = 0;
    for (const Influence& influence : influences) total += influence.weight;
    std::array<std::uint32_t, max_influences> parts{};
    std::array<double, max_influences> remainders{};
    std::uint32_t left = whole_weight;
    for (std::size_t i = 0; i < influences.size(); ++i) {
        const double exact = influences[i].weight / total * whole_weight;
        parts[i] = static_cast<std::uint32_t>(exact);
        remainders[i] = exact - parts[i];
        left -= parts[i];
    }
    for (; left > 0; --left) {
        const auto most = std::ranges::max_element(remainders);
        ++parts[most - remainders.begin()];
        *most = -1;
    }
    return parts;
}

/// The skins that one mesh is shown with.
struct SkinUse {
    std::vector<NodeId> nodes;
    std::size_t fewest_joints = max_joints;
    /// Also the joint that a vertex with no weight is given.
    std::size_t most_joints = 0;
    std::atomic<std::size_t> loose_vertices = 0;
};

void settle_influences(VertexContent& vertices, SkinUse& use, const ContentIdentity& identity) {
    const std::vector<InfluenceSet> sets = influence_sets(vertices);
    VertexContent settled{.position_indices = std::move(vertices.position_indices)};
    const std::size_t set_count = sets.size() > 1 ? 2 : 1;
    std::array<std::span<glm::uvec4>, 2> joints;
    std::array<std::span<glm::vec4>, 2> weights;
    for (std::size_t set = 0; set < set_count; ++set) {
        joints[set] = settled.add<glm::uvec4>(channel::joints(set));
        weights[set] = settled.add<glm::vec4>(channel::weights(set));
    }
    parallel_ranges(settled.size(), 1U << 14U, [&](std::size_t begin, std::size_t end) {
        std::vector<Influence> found;
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            gather(sets, vertex, found);
            for (const Influence& influence : found) {
                if (influence.joint < use.fewest_joints) continue;
                throw ContentError(
                    identity, fmt::format("vertex {} is bound to joint {} of a skin that has {}",
                                          vertex, influence.joint, use.fewest_joints));
            }
            if (found.empty()) {
                found.push_back({static_cast<std::uint32_t>(use.most_joints), 1});
                ++use.loose_vertices;
            }
            const auto parts = apportion(found);
            for (std::size_t i = 0; i < 4 * set_count; ++i) {
                const auto lane = static_cast<int>(i % 4);
                joints[i / 4][vertex][lane] = parts[i] > 0 ? found[i].joint : 0;
                weights[i / 4][vertex][lane] = static_cast<float>(parts[i]) / whole_weight;
            }
        }
    });
    if (std::ranges::all_of(weights[1], [](const glm::vec4& set) { return set.x == 0; })) {
        settled.channels.resize(2);
    }
    std::erase_if(vertices.channels, is_influence);
    std::ranges::move(settled.channels, std::back_inserter(vertices.channels));
    vertices.position_indices = std::move(settled.position_indices);
}

/// Gives each node that shows the mesh a skin of its own, with the node as its last joint.
void bind_loose_vertices(SceneContent& scene, const SkinUse& use) {
    for (const NodeId node : use.nodes) {
        SkinContent skin = scene[*scene[node].skin];
        skin.joints.resize(use.most_joints + 1, {.node = node});
        scene[node].skin = scene.add(std::move(skin));
    }
}

bool has_weights(const MeshContent& mesh) {
    return std::ranges::any_of(mesh.geometries, [](const GeometryContent& geometry) {
        return !influence_sets(geometry.vertices).empty();
    });
}

}  // namespace

void prepare_skins(SceneContent& scene, BuildContext& context) {
    std::vector<SkinUse> uses(scene.meshes.size());
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        NodeContent& node = scene.nodes[i];
        if (node.skin && !(node.mesh && has_weights(scene[*node.mesh]))) node.skin.reset();
        if (!node.skin) continue;
        SkinUse& use = uses[index_of(*node.mesh)];
        use.nodes.push_back(id_at<NodeId>(i));
        use.fewest_joints = std::min(use.fewest_joints, scene[*node.skin].joints.size());
        use.most_joints = std::max(use.most_joints, scene[*node.skin].joints.size());
    }
    for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
        MeshContent& mesh = scene.meshes[i];
        SkinUse& use = uses[i];
        if (use.nodes.empty()) {
            for (GeometryContent& geometry : mesh.geometries) {
                std::erase_if(geometry.vertices.channels, is_influence);
            }
            continue;
        }
        const ContentIdentity identity{mesh.identity.file, mesh.identity.line, mesh.name};
        if (use.most_joints >= max_joints) {
            throw ContentError(identity,
                               fmt::format("a skin may have {} joints, not {}; split the mesh",
                                           max_joints - 1, use.most_joints));
        }
        for (GeometryContent& geometry : mesh.geometries) {
            settle_influences(geometry.vertices, use, identity);
        }
        if (use.loose_vertices == 0) continue;
        bind_loose_vertices(scene, use);
        context.warn(identity,
                     fmt::format("{} vertices have no bone weight, and follow the mesh's own node",
                                 use.loose_vertices.load()));
    }
}

}  // namespace galley::pipeline::animation
