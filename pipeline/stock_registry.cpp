#include <galley/pipeline/registry.hpp>

#include <galley/pipeline/material_processor.hpp>

#include "importers/gltf/gltf_importer.hpp"
#include "importers/obj/obj_importer.hpp"

namespace galley::pipeline {

Registry stock_registry() {
    Registry registry;
    registry.add_importer<GltfImporter>();
    registry.add_importer<ObjImporter>();
    registry.add_processor<MaterialProcessor>();
    return registry;
}

}  // namespace galley::pipeline
