#include <galley/pipeline/registry.hpp>

#include "processors/effect/effect_registration.hpp"
#include "processors/texture/texture_registration.hpp"
#include "writer/blob_writer.hpp"

#include <galley/pipeline/material_processor.hpp>
#include <galley/pipeline/model_processor.hpp>

#include "importers/assimp/assimp_importer.hpp"
#include "importers/fbx/fbx_importer.hpp"
#include "importers/gltf/gltf_importer.hpp"
#include "importers/obj/obj_importer.hpp"
#include "writer/model_writer.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>
#include <zstd.h>

namespace galley::pipeline {

Registry stock_registry() {
    Registry registry;
    registry.add_importer<FbxImporter>();
    registry.add_importer<AssimpImporter>();
    registry.add_library({"assimp", std::string(AssimpImporter::library_version())});
    registry.add_importer<GltfImporter>();
    registry.add_importer<ObjImporter>();
    registry.add_processor<MaterialProcessor>();
    add_textures(registry);
    registry.add_processor<ModelProcessor>();
    registry.add_writer<ModelWriter>();
    registry.add_library({"meshoptimizer", fmt::format("{}.{}", MESHOPTIMIZER_VERSION / 1000,
                                                       MESHOPTIMIZER_VERSION % 1000 / 10)});
    registry.add_library({"zstd", ZSTD_versionString()});
    add_effects(registry);
    registry.add_importer<BytesImporter>();
    registry.add_processor<CopyProcessor>();
    registry.add_writer<BlobWriter>();
    return registry;
}

}  // namespace galley::pipeline
