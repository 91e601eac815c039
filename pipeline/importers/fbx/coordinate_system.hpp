#pragma once

#include "importers/fbx/object_graph.hpp"

#include <glm/ext/matrix_double4x4.hpp>
#include <glm/ext/quaternion_float.hpp>

namespace galley::pipeline::fbx {

/// The way from a file's space to galley's: negate x if it is left-handed, scale, then rotate.
struct CoordinateSystem {
    bool is_left_handed = false;
    double metres_per_unit = 0.01;
    glm::quat rotation{1, 0, 0, 0};
};

/// Throws ContentError if the file's axes or unit make no sense.
CoordinateSystem read_coordinate_system(const ObjectGraph& graph);

/// Negates x if `mirrored`.
glm::dmat4 mirror_if(bool mirrored);

}  // namespace galley::pipeline::fbx
