// The C++ of docs/extending.md, from its own text.
#include "extension/route_format.hpp"

#include <galley/asset_reader.hpp>
#include <galley/command_line.hpp>
#include <galley/model.hpp>
#include <galley/pipeline/model_content.hpp>
#include <galley/pipeline/texture_content.hpp>

namespace studio {

using namespace galley::pipeline;

#include "samples/extending_2.inc"

}  // namespace studio

#include "samples/extending_1.inc"

struct Route : galley::Asset {
    galley::Ref<galley::Model> terrain;
    std::span<const studio::Waypoint> waypoints;

#include "samples/extending_3.inc"
};
