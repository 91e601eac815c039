#pragma once

#include "importers/fbx/blend_shapes.hpp"
#include "importers/fbx/skin.hpp"

#include <compare>

namespace galley::pipeline::fbx {

/// What the polygons of one geometry are drawn with. The numbers count the materials and the
/// textures of whichever model shows the mesh; -1 is none.
struct Surface {
    std::int32_t material = 0;
    /// In version 6, a texture for some properties of the material.
    std::vector<std::pair<std::string_view, std::int32_t>> textures;

    auto operator<=>(const Surface&) const = default;
};

struct MeshRecipe {
    const Object* geometry = nullptr;
    /// Goes into the vertices. If it mirrors, the triangles are turned so that they still face out.
    glm::dmat4 transform{1};
    std::vector<Cluster> clusters;
    std::vector<BlendChannel> blend_channels;
    bool has_srgb_colors = false;
};

struct ConvertedMesh {
    /// Its geometries have no materials yet.
    MeshContent content;
    /// One for each geometry.
    std::vector<Surface> surfaces;
    std::vector<std::string> uv_set_names;
    std::size_t points_and_lines = 0;
    /// Whether some vertices have the joint after the clusters' own.
    bool has_unbound_vertices = false;
};

/// Makes a vertex for each corner of each polygon.
ConvertedMesh convert_mesh(const MeshRecipe& recipe);

}  // namespace galley::pipeline::fbx
