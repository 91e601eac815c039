#include "export/glb/glb_export.hpp"

#include "export/glb/clips.hpp"
#include "export/glb/hierarchy.hpp"
#include "export/glb/materials.hpp"
#include "export/glb/meshes.hpp"

#include <map>

namespace galley::exporting {
namespace {

using format::no_index;

/// Gives the bones' nodes their meshes, which they share wherever glTF lets them.
void place_meshes(glb::Document& document, const Model& model, const ModelGeometry& geometry,
                  std::size_t lod) {
    const ModelAnimation& animation = model.animation();
    std::map<glb::MeshUse, std::optional<std::size_t>> added;
    for (std::uint32_t bone = 0; bone < model.bones().size(); ++bone) {
        if (model.bones()[bone].mesh == no_index) continue;
        const format::Deformer* found = animation.find_deformer(bone);
        const format::Deformer deformer = found ? *found : format::Deformer();
        glb::MeshUse use{.mesh = model.bones()[bone].mesh, .morph = deformer.morph};
        if (deformer.skin != no_index)
            use.joint_count = animation.skins()[deformer.skin].joints.size();

        const auto [entry, is_new] = added.try_emplace(use);
        if (is_new) entry->second = glb::add_mesh(document, model, geometry, use, lod);
        if (!entry->second) continue;

        Json& node = document.at("nodes", bone);
        node["mesh"] = *entry->second;
        if (deformer.skin != no_index) node["skin"] = deformer.skin;
        if (deformer.morph != no_index) {
            const std::size_t count = animation.morphs()[deformer.morph].targets.size();
            node["weights"] =
                numbers(animation.rest_weights().subspan(deformer.first_weight, count));
            // Some readers take only the mesh's.
            if (is_new) document.at("meshes", *entry->second)["weights"] = node["weights"];
        }
    }
}

}  // namespace

void write_glb(const Model& model, const ModelGeometry& geometry,
               std::span<const std::string> images, std::size_t lod, const WriteBytes& write) {
    glb::Document document;
    const std::vector<glb::BoneNodes> nodes = glb::add_hierarchy(document, model);
    glb::add_skins(document, model);
    glb::add_materials(document, model, images);
    place_meshes(document, model, geometry, lod);
    glb::add_clips(document, model.animation(), nodes);
    document.write(write);
}

}  // namespace galley::exporting
