// A `.route` file is the path of a terrain on one line, then an x and a z on each further line.
#pragma once

#include "route_format.hpp"

#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/text.hpp>
#include <galley/pipeline/write_section.hpp>

#include <sstream>

namespace studio {

using namespace galley::pipeline;

struct RouteContent {
    FileReference terrain;
    std::vector<Waypoint> waypoints;
};

struct CookedRouteContent {
    std::string terrain_asset;
    std::vector<Waypoint> waypoints;
};

struct RouteImporter {
    static constexpr std::string_view name = "route";
    static constexpr std::string_view help = "Waypoints over a terrain";
    static constexpr std::uint32_t version = 1;
    static constexpr std::array<std::string_view, 1> extensions{".route"};
    static constexpr std::string_view default_processor = "route";
    using Settings = NoSettings;

    static RouteContent import(const SourceFile& file, const Settings& /*none*/,
                               BuildContext& /*unused*/) {
        const Bytes bytes = file.read_all();
        std::istringstream text{std::string(as_text(bytes))};
        std::string line;
        std::getline(text, line);
        RouteContent route{.terrain = {line.substr(0, line.find('\r')), file.name()}};
        for (std::uint32_t number = 2; std::getline(text, line); ++number) {
            if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
            Waypoint& point = route.waypoints.emplace_back();
            if (!(std::istringstream(line) >> point[0] >> point[1])) {
                throw ContentError({file.name(), number}, "expected two numbers");
            }
        }
        return route;
    }
};

struct RouteProcessor {
    static constexpr std::string_view name = "route";
    static constexpr std::string_view help = "Has a route's terrain cooked";
    static constexpr std::uint32_t version = 1;
    using Input = RouteContent;
    using Settings = NoSettings;

    static CookedRouteContent process(Input route, const Settings& /*none*/,
                                      BuildContext& context) {
        const auto terrain = context.locate(route.terrain, Search::nowhere_else);
        if (!terrain)
            throw ContentError("the terrain `" + route.terrain.written + "` was not found");
        if (route.waypoints.size() < 2) context.warn({}, "the route leads nowhere");
        return {context.request({*terrain}), std::move(route.waypoints)};
    }
};

struct RouteWriter {
    static constexpr galley::format::Kind kind = route_kind;
    static constexpr std::uint32_t version = 1;
    using Content = CookedRouteContent;

    static void write(const Content& route, CookedWriter& file) {
        write_section(
            file, RouteSection{file.add_reference(route.terrain_asset, galley::format::model_kind),
                               route.waypoints});
    }
};

}  // namespace studio
