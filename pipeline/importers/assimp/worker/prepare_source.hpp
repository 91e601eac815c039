#pragma once

#include <galley/pipeline/array.hpp>

#include <string_view>

namespace galley::pipeline::assimp {

/// Throws ContentError if the file holds less than it says it does, in the formats where Assimp
/// would return a part of it, crash, or allocate for a false count. Rewrites what is valid but
/// trips Assimp. `extension` is in lower case.
void prepare_source(std::string_view extension, Bytes& file);

}  // namespace galley::pipeline::assimp
