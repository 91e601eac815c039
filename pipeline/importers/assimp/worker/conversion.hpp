// The steps from Assimp's scene to the DOM.
#pragma once

#include <galley/pipeline/scene_content.hpp>
#include <galley/pipeline/text.hpp>

#include <assimp/scene.h>

#include <map>
#include <span>

namespace galley::pipeline::assimp {

struct Conversion {
    const aiScene& from;
    /// The source's, in lower case and with the dot.
    std::string extension;
    std::vector<std::string>& warnings;
    SceneContent scene;
    /// For each node of `scene`.
    std::vector<const aiNode*> nodes;
    /// Assimp's bones and channels name their nodes.
    std::map<std::string, NodeId, std::less<>> nodes_by_name;

    [[nodiscard]] bool is_gltf() const { return extension == ".gltf" || extension == ".glb"; }
    [[nodiscard]] bool is_collada() const { return extension == ".dae" || extension == ".zae"; }
    [[nodiscard]] std::optional<NodeId> find_node(std::string_view name) const {
        const auto found = nodes_by_name.find(name);
        return found != nodes_by_name.end() ? std::optional(found->second) : std::nullopt;
    }
};

inline std::string text_of(const aiString& text) { return to_utf8(text.C_Str()); }

inline glm::vec3 vector_of(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }

inline glm::mat4 matrix_of(const aiMatrix4x4& rows) {
    glm::mat4 matrix;
    for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = rows[i % 4][i / 4];
    return matrix;
}

/// Holds each embedded image once, for all the materials that use it.
using EmbeddedImages = std::map<const aiTexture*, std::shared_ptr<const Bytes>>;

/// None for the material that Assimp makes up where the file has none.
std::optional<MaterialContent> convert_material(const Conversion& conversion,
                                                const aiMaterial& material, EmbeddedImages& images);

/// Gives the nodes their meshes and skins, and the scene the materials that these use.
void convert_meshes(Conversion& conversion);

void convert_clips(Conversion& conversion);

}  // namespace galley::pipeline::assimp
