#pragma once

#include <string_view>

namespace galley::test {

/// Keeps a file that a test made as a seed for the fuzzers, in the folder that the variable
/// GALLEY_SAVE_INPUTS names. Without it, does nothing.
void save_input(std::string_view name, std::string_view bytes);

}  // namespace galley::test
