#pragma once

#include <cstddef>
#include <string_view>

namespace galley::pipeline::assimp {

/// Throws ContentError if the file holds less than it says it does, in the formats where Assimp
/// would return a part of it, crash, or allocate for a false count. `extension` is in lower case.
/// Returns the file's length, less any padding that would make Assimp refuse it.
std::size_t check_whole(std::string_view extension, std::string_view bytes);

}  // namespace galley::pipeline::assimp
