#include "pipeline/fbx/posed_scene.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace galley::test {

using namespace pipeline;

namespace {

std::vector<float> weights_of(const SceneContent& scene, const NodeContent& node) {
    std::vector<float> weights = node.morph_weights;
    const std::vector<MorphTargetContent>& targets = scene[*node.mesh].morph_targets;
    while (weights.size() < targets.size())
        weights.push_back(targets[weights.size()].default_weight);
    return weights;
}

glm::dvec4 morphed(const MeshContent& mesh, std::span<const float> weights,
                   const VertexContent& vertices, std::uint32_t vertex) {
    glm::vec3 position = mesh.positions[vertices.position_indices[vertex]];
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const MorphTargetContent& target = mesh.morph_targets[i];
        const auto row =
            std::ranges::find(target.rows, vertices.get<std::uint32_t>(channel::morph_row)[vertex]);
        if (row != target.rows.end())
            position += weights[i] * target.position_deltas[row - target.rows.begin()];
    }
    return {position, 1};
}

glm::dvec3 skinned(const SkinContent& skin, std::span<const glm::dmat4> absolute,
                   const VertexContent& vertices, std::uint32_t vertex,
                   const glm::dvec4& position) {
    glm::dvec4 sum(0);
    for (std::size_t set = 0; vertices.find(channel::joints(set)) != nullptr; ++set) {
        const glm::uvec4 joints = vertices.get<glm::uvec4>(channel::joints(set))[vertex];
        const glm::dvec4 weights = vertices.get<glm::vec4>(channel::weights(set))[vertex];
        for (int i = 0; i < 4; ++i) {
            const BoneContent& joint = skin.joints.at(joints[i]);
            sum += weights[i] *
                   (absolute[index_of(joint.node)] * glm::dmat4(joint.inverse_bind) * position);
        }
    }
    return sum / sum.w;
}

glm::vec4 sample(const AnimationChannel& channel, float seconds) {
    const std::size_t count = channel.times.size();
    const std::size_t after =
        std::ranges::upper_bound(channel.times, seconds) - channel.times.begin();
    const std::size_t from = std::max<std::size_t>(after, 1) - 1;
    const std::size_t to = std::min(after, count - 1);
    const float fraction =
        from == to ? 0
                   : (seconds - channel.times[from]) / (channel.times[to] - channel.times[from]);
    const auto value = [&](std::size_t key) {
        const std::size_t width = channel.values.size() / count;
        glm::vec4 numbers(0);
        std::copy_n(&channel.values[key * width], width, &numbers.x);
        return numbers;
    };
    if (channel.property != AnimatedProperty::rotation)
        return glm::mix(value(from), value(to), fraction);
    const auto rotation = [&](std::size_t key) {
        return glm::quat(value(key).w, glm::vec3(value(key)));
    };
    const glm::quat turned = glm::slerp(rotation(from), rotation(to), fraction);
    return {turned.x, turned.y, turned.z, turned.w};
}

}  // namespace

std::vector<glm::dvec3> posed_corners(const SceneContent& scene) {
    const std::vector<glm::dmat4> absolute = absolute_transforms(scene);
    std::vector<glm::dvec3> corners;
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const NodeContent& node = scene.nodes[index];
        if (!node.mesh) continue;
        const std::vector<float> weights = weights_of(scene, node);
        const bool mirrors = !node.skin && glm::determinant(absolute[index]) < 0;
        for (const GeometryContent& geometry : scene[*node.mesh].geometries) {
            for (const std::uint32_t vertex : geometry.indices) {
                const glm::dvec4 local =
                    morphed(scene[*node.mesh], weights, geometry.vertices, vertex);
                corners.push_back(node.skin ? skinned(scene[*node.skin], absolute,
                                                      geometry.vertices, vertex, local)
                                            : glm::dvec3(absolute[index] * local));
                if (mirrors && corners.size() % 3 == 0)
                    std::swap(corners.end()[-1], corners.end()[-2]);
            }
        }
    }
    return corners;
}

SceneContent at_time(SceneContent scene, std::size_t clip, float seconds) {
    for (const AnimationChannel& channel : scene.animations.at(clip).channels) {
        NodeContent& node = scene[channel.node];
        const glm::vec4 value = sample(channel, seconds);
        switch (channel.property) {
            case AnimatedProperty::translation: node.transform.translation = value; break;
            case AnimatedProperty::rotation:
                node.transform.rotation = {value.w, glm::vec3(value)};
                break;
            case AnimatedProperty::scale: node.transform.scale = value; break;
            case AnimatedProperty::shear: node.transform.shear = value; break;
            case AnimatedProperty::morph_weight:
                node.morph_weights = weights_of(scene, node);
                node.morph_weights.at(channel.morph_target) = value.x;
        }
    }
    return scene;
}

}  // namespace galley::test
