#pragma once

#include "export/output_file.hpp"
#include "export/posing.hpp"

#include <cstddef>

namespace galley::exporting {

/// Writes every instance of every mesh in the model's space, morphed and skinned.
void write_obj(const Model& model, const ModelGeometry& geometry, const OwnedPose& pose,
               std::size_t lod, const WriteBytes& write);

}  // namespace galley::exporting
