#pragma once

#include <galley/pipeline/cooked_writer.hpp>
#include <galley/pipeline/material_processor.hpp>

#include <span>

namespace galley::pipeline {

/// Adds a model's `MaterialSection`, and references to its textures and effects.
void write_materials(std::span<const ModelMaterialContent> materials, CookedWriter& file);

}  // namespace galley::pipeline
