// Fitting meshes to the `vertex_layout` setting.
#pragma once

#include "processors/model/position_grid.hpp"
#include "processors/model/vertex_plan.hpp"

#include <span>
#include <string>
#include <vector>

namespace galley::pipeline {

using VertexLayout = std::span<const VertexAttribute>;

/// Null if the layout has no such attribute.
const VertexAttribute* find_attribute(VertexLayout layout, std::string_view name);

/// Whether the layout stores positions as coordinates on a grid.
bool has_grid_positions(VertexLayout layout);

/// Moves the mesh's values to those that `layout` can hold, and returns each geometry's plan.
/// `grid` is the one that its positions lie on, if they do. Adds to `warnings` for each format that
/// loses more than galley's precision. Throws ContentError where the mesh would not draw right.
std::vector<VertexPlan> fit_to_layout(MeshContent& mesh, VertexLayout layout, format::Grid grid,
                                      const PositionTolerance& tolerance,
                                      std::span<const ModelMaterialContent> materials,
                                      std::vector<std::string>& warnings);

}  // namespace galley::pipeline
