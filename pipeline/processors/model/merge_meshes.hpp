#pragma once

#include <galley/pipeline/mesh_content.hpp>

#include <glm/ext/matrix_double4x4.hpp>

#include <span>

namespace galley::pipeline {

/// An optimised mesh with no morph targets, whose geometries have materials, and where it goes.
struct MeshPiece {
    const MeshContent* mesh;
    glm::dmat4 transform;
};

struct MergedMesh {
    /// Optimised, with one geometry for each material.
    MeshContent mesh;
    /// The largest extent of the smallest piece.
    double least_extent = 0;
};

/// Takes at least one piece. A piece gets defaults for the channels that only others have.
/// Joints and weights are left out.
MergedMesh merge_meshes(std::span<const MeshPiece> pieces);

}  // namespace galley::pipeline
