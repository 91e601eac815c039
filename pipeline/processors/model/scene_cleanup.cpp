#include "processors/model/scene_cleanup.hpp"

#include "dom/first_equals.hpp"

#include <map>

namespace galley::pipeline {

namespace {

/// Of the values in which materials most often differ.
std::uint64_t hash_of(const ModelMaterialContent& cooked) {
    const auto* basic = std::get_if<BasicMaterialContent>(&cooked.material.shading);
    const glm::vec3 color =
        basic != nullptr
            ? basic->diffuse
            : glm::vec3(std::get<PbrMaterialContent>(cooked.material.shading).base_color);
    std::uint64_t hash = 0;
    for (const auto& [slot, asset] : cooked.texture_assets) hash += std::hash<std::string>{}(asset);
    return hash_words(hash, &color, sizeof color);
}

/// Returns where each material went.
std::vector<MaterialId> merge_alike(std::vector<ModelMaterialContent>& materials) {
    const auto first = first_equals(
        materials.size(), [&](std::size_t i) { return hash_of(materials[i]); },
        [&](std::size_t a, std::size_t b) { return materials[a].draws_like(materials[b]); });
    std::vector<MaterialId> moved(materials.size());
    std::vector<ModelMaterialContent> kept;
    for (std::size_t i = 0; i < materials.size(); ++i) {
        if (first && (*first)[i] != i) {
            moved[i] = moved[(*first)[i]];
        } else {
            moved[i] = id_at<MaterialId>(kept.size());
            kept.push_back(std::move(materials[i]));
        }
    }
    materials = std::move(kept);
    return moved;
}

}  // namespace

void remove_unused_meshes(SceneContent& scene) {
    for (MeshContent& mesh : scene.meshes) {
        std::erase_if(mesh.geometries,
                      [](const GeometryContent& geometry) { return geometry.indices.empty(); });
    }
    std::vector<std::optional<MeshId>> moved(scene.meshes.size());
    std::vector<MeshContent> meshes = std::exchange(scene.meshes, {});
    for (NodeContent& node : scene.nodes) {
        if (!node.mesh) continue;
        const std::uint32_t index = index_of(*node.mesh);
        if (!moved[index] && !meshes[index].geometries.empty()) {
            moved[index] = scene.add(std::move(meshes[index]));
        }
        node.mesh = moved[index];
        if (!node.mesh) {
            node.skin.reset();
            node.morph_weights.clear();
        }
    }
}

std::vector<ModelMaterialContent> take_materials(SceneContent& scene, BuildContext& context) {
    std::map<std::optional<MaterialId>, std::size_t> places;
    for (const MeshContent& mesh : scene.meshes) {
        for (const GeometryContent& geometry : mesh.geometries) places[geometry.material] = 0;
    }
    std::vector<MaterialContent> used;
    used.reserve(places.size());
    for (auto& [material, place] : places) {
        place = used.size();
        used.push_back(material ? std::move(scene[*material]) : MaterialContent{});
    }
    scene.materials.clear();

    std::vector<ModelMaterialContent> materials =
        context.process<MaterialProcessor>(std::move(used));
    const std::vector<MaterialId> merged = merge_alike(materials);
    for (MeshContent& mesh : scene.meshes) {
        for (GeometryContent& geometry : mesh.geometries) {
            geometry.material = merged[places[geometry.material]];
        }
    }
    return materials;
}

}  // namespace galley::pipeline
