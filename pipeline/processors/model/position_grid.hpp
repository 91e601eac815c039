// Positions are rounded to power-of-two grids through the origin, which nest: a point on a coarse
// grid is on every finer one. See "Precision" in docs/models.md.
#pragma once

#include <galley/format/vertex.hpp>
#include <galley/pipeline/scene_content.hpp>

#include "processors/model/bounds.hpp"

#include <span>
#include <vector>

namespace galley::pipeline {

/// The largest power of two up to `value`; 0 outside the range where floats handle one well.
double power_of_two_below(double value);

/// To the nearest whole number, with no call into the C library.
inline glm::dvec3 rounded(const glm::dvec3& value) {
    constexpr double no_fraction = 0x1.8p52;
    return (value + no_fraction) - no_fraction;
}

/// How far a mesh's positions may move, in its own units.
struct PositionTolerance {
    Box box;
    /// A millimetre, at the largest scale at which a node or a joint ever shows the mesh.
    double world = std::numeric_limits<double>::infinity();
    /// The extent of the smallest mesh that was merged into this one, whose precision it keeps.
    double piece = std::numeric_limits<double>::infinity();

    [[nodiscard]] double least() const {
        return std::min(std::min(box.largest_extent(), piece) / 16384, world);
    }
};

std::vector<PositionTolerance> position_tolerances(const SceneContent& scene);

/// Moves each position to the value that will be stored, and returns each mesh's grid. A mesh
/// whose grid has no step needs floats.
std::vector<format::Grid> snap_positions(SceneContent& scene, std::span<const glm::dmat4> absolute,
                                         std::span<const PositionTolerance> tolerances);

/// The grid of `step` whose 16-bit coordinates cover `box`; one with no step if they cannot.
format::Grid grid_over(const Box& box, double step);

/// The finest grid that covers `box`.
format::Grid finest_grid_over(const Box& box);

}  // namespace galley::pipeline
