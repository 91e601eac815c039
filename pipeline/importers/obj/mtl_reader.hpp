#pragma once

#include <galley/pipeline/material_content.hpp>
#include <galley/pipeline/source_file.hpp>

#include <vector>

namespace galley::pipeline::obj {

/// The materials of an MTL file, in its order.
std::vector<MaterialContent> read_mtl(const SourceFile& source);

}  // namespace galley::pipeline::obj
