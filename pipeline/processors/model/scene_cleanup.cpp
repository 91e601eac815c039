#include "processors/model/scene_cleanup.hpp"

#include "dom/first_equals.hpp"

#include <map>

namespace galley::pipeline {

namespace {

std::uint64_t hash_of(const OpaqueValue& value) {
    if (const auto* text = std::get_if<std::string>(&value)) return std::hash<std::string>{}(*text);
    if (const auto* json = std::get_if<JsonText>(&value))
        return std::hash<std::string>{}(json->text);
    if (const auto* number = std::get_if<double>(&value)) return std::hash<double>{}(*number);
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? 1 : 0;
    const auto& numbers = std::get<std::vector<double>>(value);
    return hash_words(0, numbers.data(), numbers.size() * sizeof(double));
}

/// Covers each value that can differ in thousands of ways, or merging would compare every pair.
std::uint64_t hash_of(const ModelMaterialContent& cooked) {
    const MaterialContent& material = cooked.material;
    std::uint64_t hash = 0;
    const auto add = [&](const auto& value) { hash = hash_words(hash, &value, sizeof value); };
    std::visit(add, material.shading);
    add(material.alpha_cutoff);
    add(material.normal_scale);
    for (const auto& [slot, texture] : material.textures) add(texture.transform);
    for (const auto& [slot, asset] : cooked.texture_assets) add(std::hash<std::string>{}(asset));
    for (const auto& [key, value] : material.opaque_data) {
        add(std::hash<std::string>{}(key));
        add(hash_of(value));
    }
    return hash;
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

std::vector<std::optional<MeshId>> remove_unused_meshes(SceneContent& scene) {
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
    return moved;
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
