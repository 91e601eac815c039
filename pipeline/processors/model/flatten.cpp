#include "processors/model/flatten.hpp"

#include <galley/pipeline/limits.hpp>

#include "processors/model/merge_meshes.hpp"
#include "processors/model/scene_cleanup.hpp"

#include <fmt/core.h>

#include <limits>
#include <map>
#include <set>

namespace galley::pipeline {

namespace {

bool has_rigid_mesh(const SceneContent& scene, const NodeContent& node) {
    return node.mesh && !node.skin && scene[*node.mesh].morph_targets.empty();
}

std::vector<bool> movable_nodes(const SceneContent& scene, std::span<const std::string> keep_nodes,
                                BuildContext& context) {
    std::vector<bool> movable(scene.nodes.size());
    for (const AnimationContent& clip : scene.animations) {
        for (const AnimationChannel& keys : clip.channels) movable[index_of(keys.node)] = true;
    }
    for (const SkinContent& skin : scene.skins) {
        for (const BoneContent& joint : skin.joints) movable[index_of(joint.node)] = true;
    }
    const std::set<std::string_view> wanted(keep_nodes.begin(), keep_nodes.end());
    std::set<std::string_view> unmatched = wanted;
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        if (!wanted.contains(scene.nodes[i].name)) continue;
        movable[i] = true;
        unmatched.erase(scene.nodes[i].name);
    }
    // One rule may list the nodes of many models, so a name that matches none of them is no error.
    if (!wanted.empty() && unmatched.size() == wanted.size()) {
        context.warn({}, fmt::format("`keep_nodes` names none of this model's nodes, such as `{}`",
                                     *wanted.begin()));
    }
    return movable;
}

void check_size(const SceneContent& scene) {
    std::uint64_t triangles = 0;
    std::uint64_t vertices = 0;
    for (const NodeContent& node : scene.nodes) {
        if (!has_rigid_mesh(scene, node)) continue;
        for (const GeometryContent& geometry : scene[*node.mesh].geometries) {
            triangles += geometry.indices.size() / 3;
            vertices += geometry.vertices.size();
        }
        if (triangles > limits::triangles || vertices > limits::vertices) {
            throw ContentError(fmt::format(
                "`flatten` would copy instances into more than {} triangles or vertices",
                limits::triangles));
        }
    }
}

/// The merged meshes by the node that they follow; none stands for the scene itself.
std::map<std::optional<NodeId>, MergedMesh> bake_meshes(SceneContent& scene,
                                                        const std::vector<bool>& movable) {
    struct Placement {
        std::optional<NodeId> anchor;
        glm::dmat4 transform{1};
    };
    std::map<std::optional<NodeId>, std::vector<MeshPiece>> pieces;
    std::vector<Placement> placements(scene.nodes.size());
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        NodeContent& node = scene.nodes[i];
        Placement& placement = placements[i];
        if (movable[i]) {
            placement.anchor = id_at<NodeId>(i);
        } else {
            if (node.parent) placement = placements[index_of(*node.parent)];
            placement.transform *= node.transform.matrix();
        }
        if (!has_rigid_mesh(scene, node)) continue;
        pieces[placement.anchor].push_back({&scene[*node.mesh], placement.transform});
        node.mesh.reset();
    }
    std::map<std::optional<NodeId>, MergedMesh> merged;
    for (const auto& [anchor, own] : pieces) merged.emplace(anchor, merge_meshes(own));
    return merged;
}

void attach(SceneContent& scene, std::optional<NodeId> anchor, MeshContent mesh) {
    mesh.name = anchor ? scene[*anchor].name : "flattened";
    mesh.identity.object = mesh.name;
    if (!anchor || scene[*anchor].mesh)
        anchor = scene.add_node(anchor ? mesh.name + ".flattened" : mesh.name, anchor);
    scene[*anchor].mesh = scene.add(std::move(mesh));
}

void remove_idle_nodes(SceneContent& scene, std::vector<bool> stays) {
    stays.resize(scene.nodes.size());
    for (std::size_t i = scene.nodes.size(); i-- > 0;) {
        const NodeContent& node = scene.nodes[i];
        if (node.mesh || !node.opaque_data.empty()) stays[i] = true;
        if (stays[i] && node.parent) stays[index_of(*node.parent)] = true;
    }

    std::vector<NodeContent> nodes = std::exchange(scene.nodes, {});
    std::vector<NodeId> moved(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (!stays[i]) continue;
        NodeContent& node = nodes[i];
        if (node.parent) node.parent = moved[index_of(*node.parent)];
        node.children.clear();
        moved[i] = scene.add_node({}, node.parent);
        scene[moved[i]] = std::move(node);
    }
    for (AnimationContent& clip : scene.animations) {
        for (AnimationChannel& keys : clip.channels) keys.node = moved[index_of(keys.node)];
    }
    for (SkinContent& skin : scene.skins) {
        for (BoneContent& joint : skin.joints) joint.node = moved[index_of(joint.node)];
    }
}

}  // namespace

std::vector<double> flatten_scene(SceneContent& scene, std::span<const std::string> keep_nodes,
                                  BuildContext& context) {
    check_size(scene);
    const std::vector<bool> movable = movable_nodes(scene, keep_nodes, context);
    std::vector<double> extents(scene.meshes.size(), std::numeric_limits<double>::infinity());
    for (auto& [anchor, merged] : bake_meshes(scene, movable)) {
        attach(scene, anchor, std::move(merged.mesh));
        extents.push_back(merged.least_extent);
    }
    remove_idle_nodes(scene, movable);

    const std::vector<std::optional<MeshId>> moved = remove_unused_meshes(scene);
    std::vector<double> kept(scene.meshes.size());
    for (std::size_t mesh = 0; mesh < moved.size(); ++mesh) {
        if (moved[mesh]) kept[index_of(*moved[mesh])] = extents[mesh];
    }
    return kept;
}

}  // namespace galley::pipeline
