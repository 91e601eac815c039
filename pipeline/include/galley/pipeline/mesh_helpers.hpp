// The steps that the stock processors take on meshes. Each expects a mesh that has passed
// `validate_scene`, uses every core on a large one, and gives the same result on any number.
#pragma once

#include <galley/pipeline/mesh_content.hpp>

#include <glm/ext/matrix_double4x4.hpp>

#include <cstddef>

namespace galley::pipeline {

/// Generates the normals that are missing, by each geometry's `Smoothing`, and splits vertices at
/// hard edges. Faces that meet at more than `crease_angle` degrees make a hard edge.
void calculate_normals(MeshContent& mesh, float crease_angle);

/// Generates the tangents that are missing, in the MikkTSpace convention, from the normals and
/// the UV set `uv_set`. Vertices split at mirrored seams. Where the UVs give no direction, the
/// tangent is some unit vector at right angles to the normal.
void calculate_tangents(const MeshContent& mesh, GeometryContent& geometry, std::size_t uv_set);

/// Points the vertices at the first of each set of equal positions. Returns whether any were.
bool merge_duplicate_positions(MeshContent& mesh);

/// Points the triangles at the first of each set of vertices that are equal in position index and
/// in every channel. Returns whether any were.
bool merge_duplicate_vertices(GeometryContent& geometry);

/// Orders the triangles for the GPU's vertex cache, and the vertices by first use. Vertices that
/// no triangle uses go.
void optimize_for_cache(const MeshContent& mesh, GeometryContent& geometry);

void remove_unused_positions(MeshContent& mesh);

/// Turns each triangle's back into its front. Normals stay as they are.
void swap_winding_order(MeshContent& mesh);

/// Moves positions, normals, tangents and morph targets. Under a mirror, faces still point out.
void transform_mesh(MeshContent& mesh, const glm::dmat4& transform);

}  // namespace galley::pipeline
