#include "importers/assimp/worker/assimp_scene.hpp"

#include "importers/assimp/worker/conversion.hpp"
#include "importers/assimp/worker/prepare_source.hpp"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/Importer.hpp>

#include <algorithm>
#include <cmath>

namespace galley::pipeline::assimp {

namespace {

void convert_metadata(const aiMetadata& metadata, OpaqueData& data) {
    for (unsigned i = 0; i < metadata.mNumProperties; ++i) {
        const std::string key = text_of(metadata.mKeys[i]);
        if (key.starts_with("Collada_")) continue;
        if (bool flag = false; metadata.Get(i, flag)) data[key] = flag;
        if (std::int32_t whole = 0; metadata.Get(i, whole)) data[key] = static_cast<double>(whole);
        if (std::uint64_t whole = 0; metadata.Get(i, whole)) data[key] = static_cast<double>(whole);
        if (float number = 0; metadata.Get(i, number)) data[key] = double{number};
        if (double number = 0; metadata.Get(i, number)) data[key] = number;
        if (aiString text; metadata.Get(i, text)) data[key] = text_of(text);
        if (aiVector3D v; metadata.Get(i, v)) data[key] = std::vector<double>{v.x, v.y, v.z};
    }
}

void convert_nodes(Conversion& conversion) {
    std::vector<std::pair<const aiNode*, std::optional<NodeId>>> pending{
        {conversion.from.mRootNode, std::nullopt}};
    while (!pending.empty()) {
        const auto [node, parent] = pending.back();
        pending.pop_back();
        const std::string name = text_of(node->mName);
        const bool is_made_up = name.starts_with("$ColladaAutoName$");
        const NodeId id = conversion.scene.add_node(is_made_up ? "" : name, parent);
        conversion.nodes.push_back(node);
        conversion.nodes_by_name.try_emplace(name, id);
        NodeContent& added = conversion.scene[id];
        added.transform = Transform::from_matrix(matrix_of(node->mTransformation));
        if (node->mMetaData != nullptr) convert_metadata(*node->mMetaData, added.opaque_data);
        for (unsigned i = node->mNumChildren; i-- > 0;)
            pending.emplace_back(node->mChildren[i], id);
    }
}

/// Assimp only reports an FBX file's axes and units, or applies some of them, by its version.
Transform fbx_root_transform(const aiMetadata& settings) {
    glm::dmat4 matrix(0);
    matrix[3][3] = 1;
    float centimetres = 1;
    if (double wide = 1; settings.Get("UnitScaleFactor", wide))
        centimetres = static_cast<float>(wide);
    settings.Get("UnitScaleFactor", centimetres);
    int row = 0;
    for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        std::int32_t axis = row;
        std::int32_t sign = 1;
        settings.Get(name, axis);
        settings.Get(name + "Sign", sign);
        matrix[std::clamp(axis, 0, 2)][row++] = (sign < 0 ? -0.01 : 0.01) * centimetres;
    }
    return Transform::from_matrix(matrix);
}

/// Assimp puts a file's unit in the root's scale. It goes into the positions instead.
void convert_axes_and_units(Conversion& conversion) {
    Transform& root = conversion.scene.nodes[0].transform;
    const bool is_fbx = conversion.extension == ".fbx" && conversion.from.mMetaData != nullptr;
    if (is_fbx) root = fbx_root_transform(*conversion.from.mMetaData);
    if (conversion.extension == ".blend") {
        const glm::quat z_up_to_y_up(std::sqrt(0.5F), -std::sqrt(0.5F), 0, 0);
        transform_scene(conversion.scene, 1, z_up_to_y_up);
    }
    const float unit = root.scale.y;
    if ((!is_fbx && !conversion.is_collada()) || !(unit > 0) || unit == 1) return;
    root.scale /= unit;
    root.translation /= unit;
    transform_scene(conversion.scene, unit, glm::quat(1, 0, 0, 0));
}

/// With no clips declared, all of a COLLADA file's animations play together.
void merge_clips(std::vector<AnimationContent>& clips) {
    for (std::size_t i = 1; i < clips.size(); ++i) {
        clips[0].duration = std::max(clips[0].duration, clips[i].duration);
        std::ranges::move(clips[i].channels, std::back_inserter(clips[0].channels));
    }
    clips.resize(std::min<std::size_t>(clips.size(), 1));
}

const aiScene& read(Assimp::Importer& importer, const std::string& name) {
    const aiScene* scene = importer.ReadFile(name, aiProcess_GenUVCoords);
    if (scene == nullptr || scene->mRootNode == nullptr) {
        throw ContentError(std::string("Assimp cannot read the file: ") +
                           importer.GetErrorString());
    }
    return *scene;
}

bool has_nodes_that_move(const aiScene& scene) {
    return scene.mNumAnimations > 0 ||
           std::ranges::any_of(std::span(scene.mMeshes, scene.mNumMeshes), &aiMesh::HasBones);
}

SceneContent finish(Conversion& conversion, std::string_view source) {
    convert_meshes(conversion);
    convert_clips(conversion);
    SceneContent& scene = conversion.scene;
    if (scene.nodes.size() == 1 && scene.meshes.empty() && scene.animations.empty() &&
        conversion.warnings.empty()) {
        throw ContentError("Assimp finds no mesh, skeleton or clip in the file");
    }
    if (conversion.extension == ".dae" && scene.animations.size() > 1 &&
        !source.contains("<animation_clip")) {
        merge_clips(scene.animations);
    }
    convert_axes_and_units(conversion);
    return std::move(scene);
}

}  // namespace

SceneContent import_scene(JobFiles& files, std::vector<std::string>& warnings) {
    const std::string& name = files.source_name();
    const std::string extension = ascii_lower(name.substr(std::min(name.rfind('.'), name.size())));
    prepare_source(extension, files.source());

    Assimp::Importer importer;
    importer.SetIOHandler(files.io_system().release());
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    for (bool by_name = true;; by_name = false) {
        importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, by_name);
        Conversion conversion{read(importer, name), extension, warnings};
        convert_nodes(conversion);
        // Where COLLADA nodes share a name, only their ids tell which one a bone or channel means.
        const bool is_ambiguous = conversion.is_collada() && has_nodes_that_move(conversion.from) &&
                                  conversion.nodes_by_name.size() < conversion.nodes.size();
        if (!by_name || !is_ambiguous) return finish(conversion, as_text(files.source()));
    }
}

}  // namespace galley::pipeline::assimp
