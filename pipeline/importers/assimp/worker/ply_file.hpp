#pragma once

#include <galley/pipeline/array.hpp>

namespace galley::pipeline::assimp {

/// As `prepare_source`: the file must have every element that its header declares.
void prepare_ply(Bytes& file);

}  // namespace galley::pipeline::assimp
