#include <galley/pipeline/registry.hpp>

#include <galley/pipeline/material_processor.hpp>

namespace galley::pipeline {

Registry stock_registry() {
    Registry registry;
    registry.add_processor<MaterialProcessor>();
    return registry;
}

}  // namespace galley::pipeline
