// KHR_draco_mesh_compression.
#pragma once

#include <galley/pipeline/mesh_content.hpp>

#include "importers/gltf/accessor.hpp"

namespace galley::pipeline::gltf {

inline constexpr std::string_view draco_extension = "KHR_draco_mesh_compression";

struct DracoMesh {
    IndexCollection triangles;
    /// By glTF's name for the attribute. They point into `storage`.
    std::map<std::string_view, Elements> attributes;
    std::deque<Bytes> storage;
};

/// `extension` is the extension's object on a primitive.
DracoMesh decode_draco(const Document& document, const Json& extension);

}  // namespace galley::pipeline::gltf
