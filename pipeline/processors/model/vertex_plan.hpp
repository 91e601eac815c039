#pragma once

#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/model_content.hpp>
#include <galley/pipeline/model_processor.hpp>

#include "processors/model/bounds.hpp"

#include <string_view>
#include <vector>

namespace galley::pipeline {

inline constexpr std::string_view position_element = "position";

/// In repeats of the image.
inline constexpr double uv_tolerance = 1.0 / 8192;

/// How one part's vertices are stored.
struct VertexPlan {
    std::vector<VertexAttribute> attributes;
    format::Grid position_grid;
    format::Grid uv_grid;
};

/// What a part's formats depend on, beyond its own values.
struct PartTraits {
    const ModelMaterialContent& material;
    /// The grid that the mesh's positions lie on, if they do.
    format::Grid position_grid;
    /// A node scales the mesh unevenly, which magnifies an error in a direction.
    bool is_distorted = false;
};

/// The smallest layout that keeps the geometry's precision, or floats if not `quantize`.
VertexPlan plan_vertices(const GeometryContent& geometry, const PartTraits& traits, bool quantize);

/// The box of every UV set, with z at 0.
Box uv_box(const VertexContent& vertices);

/// The most that the material's texture transforms magnify an error in a UV; at least 1.
double uv_magnification(const MaterialContent& material);

/// What a vertex has for a channel that it lacks.
glm::vec4 default_value(std::string_view channel_name);

}  // namespace galley::pipeline
