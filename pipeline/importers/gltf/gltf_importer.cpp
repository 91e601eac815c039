#include "importers/gltf/gltf_importer.hpp"

#include "importers/gltf/animations.hpp"
#include "importers/gltf/meshes.hpp"
#include "importers/gltf/nodes.hpp"

#include <algorithm>

namespace galley::pipeline {

namespace {

/// Forgives what exporters leave on a node and its mesh has no use for.
void fit_nodes_to_meshes(SceneContent& scene) {
    std::vector<bool> has_joints;
    has_joints.reserve(scene.meshes.size());
    for (const MeshContent& mesh : scene.meshes) {
        has_joints.push_back(std::ranges::any_of(mesh.geometries, [](const auto& geometry) {
            return geometry.vertices.find(channel::joints(0)) != nullptr;
        }));
    }
    for (NodeContent& node : scene.nodes) {
        if (!node.mesh) continue;
        if (!has_joints[index_of(*node.mesh)]) node.skin.reset();
        if (!node.morph_weights.empty()) {
            node.morph_weights.resize(scene[*node.mesh].morph_targets.size());
        }
    }
}

}  // namespace

SceneContent GltfImporter::import(const SourceFile& source, const Settings& /*settings*/,
                                  BuildContext& context) {
    const gltf::Document document(source, context);
    SceneContent scene;
    const gltf::Hierarchy hierarchy = gltf::read_hierarchy(document, scene, context);
    gltf::Materials materials(document, scene);
    scene.meshes = gltf::read_meshes(document, hierarchy.meshes, materials);
    if (!document.root().extension("KHR_materials_variants")["variants"].items().empty()) {
        context.warn({}, "material variants are skipped: each mesh keeps its default material");
    }
    fit_nodes_to_meshes(scene);
    scene.animations = gltf::read_animations(document, hierarchy, scene, context);
    return scene;
}

}  // namespace galley::pipeline
