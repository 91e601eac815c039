#pragma once

#include <string_view>

namespace galley::pipeline::assimp {

/// Throws ContentError unless a PLY file has every element that its header declares.
void check_ply_length(std::string_view bytes);

}  // namespace galley::pipeline::assimp
