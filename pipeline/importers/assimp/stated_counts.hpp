#pragma once

#include <galley/pipeline/source_file.hpp>

namespace galley::pipeline::assimp {

/// Refuses an STL or PLY whose header is past a limit, since a worker would take in the whole file
/// before it looked.
void check_stated_counts(const SourceFile& source);

}  // namespace galley::pipeline::assimp
