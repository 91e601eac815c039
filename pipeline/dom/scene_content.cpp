#include <galley/pipeline/scene_content.hpp>

#include <galley/pipeline/limits.hpp>
#include <galley/pipeline/parallel.hpp>

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>

namespace galley::pipeline {

namespace {

template <class Id, class Item>
Id append(std::vector<Item>& items, Item item) {
    items.push_back(std::move(item));
    return id_at<Id>(items.size() - 1);
}

void scale_points(Array<glm::vec3>& points, double scale) {
    parallel_ranges(points.size(), 1U << 18U, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) points[i] = glm::dvec3(points[i]) * scale;
    });
}

void scale_scene(SceneContent& scene, double scale) {
    for (NodeContent& node : scene.nodes) {
        node.transform.translation = glm::dvec3(node.transform.translation) * scale;
    }
    for (MeshContent& mesh : scene.meshes) {
        scale_points(mesh.positions, scale);
        for (MorphTargetContent& target : mesh.morph_targets) {
            scale_points(target.position_deltas, scale);
        }
    }
    for (SkinContent& skin : scene.skins) {
        for (BoneContent& joint : skin.joints) {
            joint.inverse_bind[3] = glm::vec4(glm::dvec3(joint.inverse_bind[3]) * scale, 1);
        }
    }
    for (AnimationContent& clip : scene.animations) {
        for (AnimationChannel& keys : clip.channels) {
            if (keys.property != AnimatedProperty::translation) continue;
            for (float& value : keys.values) value = static_cast<float>(value * scale);
        }
    }
}

/// Both products are linear, so they hold for a cubic key's tangents too.
void turn_keys(AnimationChannel& keys, const glm::dquat& turn) {
    std::vector<float>& v = keys.values;
    if (keys.property == AnimatedProperty::translation) {
        for (std::size_t i = 0; i + 3 <= v.size(); i += 3) {
            const glm::vec3 turned = turn * glm::dvec3(v[i], v[i + 1], v[i + 2]);
            std::ranges::copy(std::array{turned.x, turned.y, turned.z}, &v[i]);
        }
    } else if (keys.property == AnimatedProperty::rotation) {
        for (std::size_t i = 0; i + 4 <= v.size(); i += 4) {
            const glm::quat turned(turn * glm::dquat(v[i + 3], v[i], v[i + 1], v[i + 2]));
            std::ranges::copy(std::array{turned.x, turned.y, turned.z, turned.w}, &v[i]);
        }
    }
}

void turn_roots(SceneContent& scene, const glm::dquat& turn) {
    for (NodeContent& node : scene.nodes) {
        if (node.parent) continue;
        node.transform.translation = turn * glm::dvec3(node.transform.translation);
        node.transform.rotation = glm::quat(turn * glm::dquat(node.transform.rotation));
    }
    for (AnimationContent& clip : scene.animations) {
        for (AnimationChannel& keys : clip.channels) {
            if (!scene[keys.node].parent) turn_keys(keys, turn);
        }
    }
}

}  // namespace

NodeId SceneContent::add_node(std::string name, std::optional<NodeId> parent) {
    if (nodes.size() >= limits::nodes) {
        throw ContentError("the model has more than " + std::to_string(limits::nodes) + " nodes");
    }
    if (parent) nodes.at(index_of(*parent)).children.push_back(id_at<NodeId>(nodes.size()));
    return append<NodeId>(nodes, {.name = std::move(name), .parent = parent});
}

MeshId SceneContent::add(MeshContent mesh) { return append<MeshId>(meshes, std::move(mesh)); }

MaterialId SceneContent::add(MaterialContent material) {
    return append<MaterialId>(materials, std::move(material));
}

SkinId SceneContent::add(SkinContent skin) { return append<SkinId>(skins, std::move(skin)); }

std::vector<glm::dmat4> absolute_transforms(const SceneContent& scene) {
    std::vector<glm::dmat4> absolute;
    absolute.reserve(scene.nodes.size());
    for (const NodeContent& node : scene.nodes) {
        const glm::dmat4 local = node.transform.matrix();
        absolute.push_back(node.parent ? absolute[index_of(*node.parent)] * local : local);
    }
    return absolute;
}

void transform_scene(SceneContent& scene, double scale, const glm::quat& rotation) {
    if (scale != 1) scale_scene(scene, scale);
    if (rotation != glm::quat(1, 0, 0, 0)) turn_roots(scene, glm::normalize(glm::dquat(rotation)));
}

}  // namespace galley::pipeline
