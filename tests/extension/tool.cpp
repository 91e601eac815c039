#include "route_pipeline.hpp"
#include "terrain_processor.hpp"

#include <galley/command_line.hpp>

int main(int argc, char** argv) {
    galley::pipeline::Registry registry = galley::pipeline::stock_registry();
    registry.add_processor<studio::TerrainProcessor>();
    registry.add_importer<studio::RouteImporter>();
    registry.add_processor<studio::RouteProcessor>();
    registry.add_writer<studio::RouteWriter>();
    return galley::run_command_line(argc, argv, registry);
}
