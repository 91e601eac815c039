#pragma once

#include "importers/fbx/layer.hpp"

#include <glm/ext/vector_float2.hpp>
#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>

namespace galley::pipeline::fbx {

/// In version 6, which of its model's textures each polygon has for one property of a material.
struct TextureLayer {
    std::string_view property;
    Layer<std::int32_t> textures;
};

/// A mesh's arrays as the file has them. Its polygons' positions are in range.
struct MeshSource {
    Array<glm::vec3> positions;
    Polygons polygons;
    Layer<glm::vec3> normals;
    Layer<glm::vec3> tangents;
    Layer<glm::vec3> binormals;
    std::vector<Layer<glm::vec2>> uv_sets;
    std::vector<std::string> uv_set_names;
    std::vector<Layer<glm::vec4>> color_sets;
    Layer<std::int32_t> materials;
    std::vector<TextureLayer> texture_layers;
    /// For each corner, if the mesh has smoothing and no normals.
    Array<std::uint32_t> smoothing_groups;
};

/// Roughly how much of the file a mesh takes, to tell whether threads are worth starting.
std::size_t stored_size(const Object& geometry);
inline constexpr std::size_t bytes_worth_threads = std::size_t{1} << 18U;

MeshSource read_mesh_source(const Object& geometry);

}  // namespace galley::pipeline::fbx
