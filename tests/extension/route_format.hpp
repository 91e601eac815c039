// What the tool writes and the game reads.
#pragma once

#include <galley/format/container.hpp>

#include <array>
#include <cstdint>
#include <span>

namespace studio {

inline constexpr galley::format::Kind route_kind = galley::format::make_tag("ROUT");

using Waypoint = std::array<float, 2>;

struct RouteSection {
    static constexpr galley::format::Tag tag = route_kind;
    /// Into the file's references.
    std::uint32_t terrain = 0;
    std::span<const Waypoint> waypoints;

    void serialize(auto& archive) { archive(terrain, waypoints); }
};

}  // namespace studio
