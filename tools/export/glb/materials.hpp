#pragma once

#include "export/glb/document.hpp"

#include <galley/model.hpp>

#include <span>
#include <string>

namespace galley::exporting::glb {

/// Adds the model's materials in order, with their textures. `images` is as for `write_glb`.
void add_materials(Document& document, const Model& model, std::span<const std::string> images);

}  // namespace galley::exporting::glb
