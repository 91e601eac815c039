#pragma once

#include <galley/pipeline/mesh_content.hpp>

#include "importers/gltf/document.hpp"
#include "importers/gltf/materials.hpp"

namespace galley::pipeline::gltf {

/// Whether the mesh has a primitive with a surface. Warns of the others.
bool has_surface(const Json& mesh, BuildContext& context);

/// One for each of `meshes`, with a geometry for each primitive that has a surface.
std::vector<MeshContent> read_meshes(const Document& document, std::span<const Json> meshes,
                                     Materials& materials);

}  // namespace galley::pipeline::gltf
