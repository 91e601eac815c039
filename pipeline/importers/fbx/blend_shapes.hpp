#pragma once

#include "importers/fbx/hierarchy.hpp"

#include <galley/pipeline/mesh_content.hpp>

namespace galley::pipeline::fbx {

struct BlendShape {
    const Record* record = nullptr;
    std::string name;
    /// The channel's percentage at which this shape alone shows.
    double full_at = 100;
};

/// A slider from 0 to 100 percent. Each of its shapes, in-betweens too, is one morph target.
struct BlendChannel {
    /// With `property`, what a take animates.
    const Object* driver = nullptr;
    std::string_view property;
    double rest_percent = 0;
    /// Ascending by `full_at`.
    std::vector<BlendShape> shapes;
    /// Blender's vertex group: a percentage for each offset of the shape. Usually empty.
    Array<double> mask;

    /// The weight of `shapes[shape]` at a percentage. It is linear between the shapes' own
    /// percentages and 0, and runs on past the ends.
    [[nodiscard]] double weight(std::size_t shape, double percent) const;
};

std::vector<BlendChannel> read_blend_channels(const Node& node, const Document& document);

/// A row of the result is the index of a position.
MorphTargetContent read_morph_target(const BlendChannel& channel, std::size_t shape,
                                     std::size_t position_count);

}  // namespace galley::pipeline::fbx
