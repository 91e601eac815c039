// The file's animation before it is evaluated, the same for versions 6 and 7.
#pragma once

#include "importers/fbx/object_graph.hpp"

namespace galley::pipeline::fbx {

/// What one layer does to the one to three numbers of a property.
struct Track {
    /// Into `Take::layers`.
    std::size_t layer = 0;
    /// Null where a number has no curve.
    std::array<const Record*, 3> curves{};
    /// The numbers where there are no keys.
    std::array<std::optional<double>, 3> defaults;
};

struct AnimationLayer {
    enum class Blend : std::uint8_t { add, replace, mix };
    /// Null in version 6.
    const Object* object = nullptr;
    Blend blend = Blend::replace;
    double weight = 1;
    /// Whether rotations combine as rotations, and not angle by angle.
    bool composes_rotation = true;
    /// Whether scales multiply, and do not add.
    bool multiplies_scale = true;
};

struct Take {
    std::string name;
    /// In ticks. They are equal if the file states no span.
    double start = 0;
    double stop = 0;
    /// From the bottom up.
    std::vector<AnimationLayer> layers;
    /// By object and property, in the order of their layers.
    std::map<std::pair<const Object*, std::string_view>, std::vector<Track>> tracks;

    [[nodiscard]] std::span<const Track> tracks_of(const Object* object,
                                                   std::string_view property) const;
};

/// In file order.
std::vector<Take> read_takes(const ObjectGraph& graph);

}  // namespace galley::pipeline::fbx
