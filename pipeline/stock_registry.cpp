#include <galley/pipeline/registry.hpp>

namespace galley::pipeline {

Registry stock_registry() {
    Registry registry;
    return registry;
}

}  // namespace galley::pipeline
