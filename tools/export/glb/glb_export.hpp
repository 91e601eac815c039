#pragma once

#include "export/output_file.hpp"

#include <galley/model_geometry.hpp>

#include <cstddef>
#include <span>
#include <string>

namespace galley::exporting {

/// `images` has a PNG file for each of the model's references that is a texture. Throws
/// std::runtime_error.
void write_glb(const Model& model, const ModelGeometry& geometry,
               std::span<const std::string> images, std::size_t lod, const WriteBytes& write);

}  // namespace galley::exporting
