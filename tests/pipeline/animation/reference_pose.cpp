#include "pipeline/animation/reference_pose.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace galley::test {

using namespace pipeline;

namespace {

glm::dvec4 evaluate(const AnimationChannel& keys, double time) {
    const bool cubic = keys.interpolation == Interpolation::cubic;
    const std::size_t width = keys.values.size() / keys.times.size() / (cubic ? 3 : 1);
    const auto value = [&](std::size_t key, std::size_t part = 1) {
        glm::dvec4 result(0);
        const float* first = &keys.values[cubic ? (3 * key + part) * width : key * width];
        std::copy_n(first, width, &result.x);
        return result;
    };
    const std::size_t next = std::ranges::upper_bound(keys.times, time) - keys.times.begin();
    if (next == 0) return value(0);
    const std::size_t key = next - 1;
    if (next == keys.times.size() || keys.interpolation == Interpolation::step) return value(key);
    const double seconds = double{keys.times[next]} - keys.times[key];
    const double t = (time - keys.times[key]) / seconds;
    if (cubic) {
        return (2 * t * t * t - 3 * t * t + 1) * value(key) +
               (t * t * t - 2 * t * t + t) * seconds * value(key, 2) +
               (-2 * t * t * t + 3 * t * t) * value(next) +
               (t * t * t - t * t) * seconds * value(next, 0);
    }
    if (keys.property != AnimatedProperty::rotation) return glm::mix(value(key), value(next), t);
    const glm::dvec4 from = glm::normalize(value(key));
    const glm::dvec4 to =
        glm::normalize(value(next)) * (glm::dot(from, value(next)) < 0 ? -1.0 : 1.0);
    const double angle = std::acos(std::min(glm::dot(from, to), 1.0));
    return angle < 1e-6 ? glm::mix(from, to, t)
                        : std::sin((1 - t) * angle) * from + std::sin(t * angle) * to;
}

void apply(const AnimationChannel& keys, double time, Transform& transform,
           std::vector<float>& weights) {
    const glm::dvec4 value = evaluate(keys, time);
    switch (keys.property) {
        case AnimatedProperty::translation: transform.translation = value; break;
        case AnimatedProperty::scale: transform.scale = value; break;
        case AnimatedProperty::shear: transform.shear = value; break;
        case AnimatedProperty::rotation:
            transform.rotation = glm::dquat(value.w, value.x, value.y, value.z);
            break;
        case AnimatedProperty::morph_weight:
            weights.at(keys.morph_target) = static_cast<float>(value.x);
    }
}

glm::dvec3 morph_offset(const MeshContent& mesh, std::span<const float> weights,
                        std::uint32_t row) {
    glm::dvec3 offset(0);
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const MorphTargetContent& target = mesh.morph_targets[i];
        const auto found = std::ranges::lower_bound(target.rows, row);
        if (found == target.rows.end() || *found != row) continue;
        offset +=
            glm::dvec3(target.position_deltas[found - target.rows.begin()]) * double{weights[i]};
    }
    return offset;
}

/// `palette` is empty for a mesh with no skin.
void add_vertices(const MeshContent& mesh, const VertexContent& vertices,
                  std::span<const float> weights, std::span<const glm::dmat4> palette,
                  const glm::dmat4& own, std::vector<glm::dvec3>& result) {
    const auto rows = vertices.get<std::uint32_t>(channel::morph_row);
    std::vector<std::pair<std::span<const glm::uvec4>, std::span<const glm::vec4>>> sets;
    while (!palette.empty() && vertices.find(channel::joints(sets.size())) != nullptr) {
        sets.emplace_back(vertices.get<glm::uvec4>(channel::joints(sets.size())),
                          vertices.get<glm::vec4>(channel::weights(sets.size())));
    }
    for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
        glm::dvec4 point(mesh.positions[vertices.position_indices[vertex]], 1);
        if (!rows.empty()) point += glm::dvec4(morph_offset(mesh, weights, rows[vertex]), 0);
        glm::dvec4 sum(0);
        for (const auto& [joints, shares] : sets) {
            for (int i = 0; i < 4; ++i) {
                const double share = shares[vertex][i];
                if (share > 0) sum += palette[joints[vertex][i]] * point * share;
            }
        }
        result.emplace_back(sum.w > 0 ? sum / sum.w : own * point);
    }
}

}  // namespace

PosedVertices reference_pose(const SceneContent& scene, const AnimationContent* clip, float time) {
    const std::size_t count = scene.nodes.size();
    std::vector<Transform> locals(count);
    std::vector<std::vector<float>> weights(count);
    for (std::size_t i = 0; i < count; ++i) {
        const NodeContent& node = scene.nodes[i];
        locals[i] = node.transform;
        weights[i] = node.morph_weights;
        if (!node.mesh || !weights[i].empty()) continue;
        for (const auto& target : scene[*node.mesh].morph_targets) {
            weights[i].push_back(target.default_weight);
        }
    }
    for (std::size_t i = 0; clip != nullptr && i < clip->channels.size(); ++i) {
        const AnimationChannel& keys = clip->channels[i];
        apply(keys, time, locals[index_of(keys.node)], weights[index_of(keys.node)]);
    }
    std::vector<glm::dmat4> absolute(count);
    for (std::size_t i = 0; i < count; ++i) {
        const auto& parent = scene.nodes[i].parent;
        absolute[i] = (parent ? absolute[index_of(*parent)] : glm::dmat4(1)) * locals[i].matrix();
    }

    PosedVertices result(count);
    for (std::size_t i = 0; i < count; ++i) {
        const NodeContent& node = scene.nodes[i];
        if (!node.mesh) continue;
        std::vector<glm::dmat4> palette;
        if (node.skin) {
            for (const BoneContent& joint : scene[*node.skin].joints) {
                palette.push_back(absolute[index_of(joint.node)] * glm::dmat4(joint.inverse_bind));
            }
        }
        const MeshContent& mesh = scene[*node.mesh];
        for (const GeometryContent& geometry : mesh.geometries) {
            add_vertices(mesh, geometry.vertices, weights[i], palette, absolute[i], result[i]);
        }
    }
    return result;
}

double model_size(const SceneContent& scene) {
    glm::dvec3 least(HUGE_VAL);
    glm::dvec3 most(-HUGE_VAL);
    for (const auto& vertices : reference_pose(scene)) {
        for (const glm::dvec3& vertex : vertices) {
            least = glm::min(least, vertex);
            most = glm::max(most, vertex);
        }
    }
    return std::max({most.x - least.x, most.y - least.y, most.z - least.z});
}

}  // namespace galley::test
