#pragma once

#include <string_view>

namespace galley::pipeline::assimp {

/// Throws ContentError if a MilkShape file ends inside a section. Assimp would leave out the last
/// sections, which hold the skin's weights, without a word.
void check_ms3d(std::string_view bytes);

}  // namespace galley::pipeline::assimp
