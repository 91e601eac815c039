// Joins a mesh to a vertex shader, and that to a fragment shader. Failures are std::runtime_error.
#pragma once

#include "processors/effect/shader_interface.hpp"

#include <span>
#include <string>
#include <vector>

namespace galley::pipeline {

/// Names each vertex input for its channel, and gives every input and output a location.
void link_stages(ShaderInterface& vertex, ShaderInterface& fragment);

/// Of a linked vertex shader, by location. The names point into it.
std::vector<format::VertexInput> vertex_inputs(const ShaderInterface& vertex,
                                               std::span<const std::string> optional_inputs);

/// Whether a linked vertex shader takes a position or UV without reading its grid.
bool skips_decoding(const ShaderInterface& vertex);

}  // namespace galley::pipeline
