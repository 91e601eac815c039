#include "support/paths.hpp"

namespace galley::test {

std::filesystem::path source_dir() { return GALLEY_SOURCE_DIR; }
std::filesystem::path binary_dir() { return GALLEY_BINARY_DIR; }
std::filesystem::path program(std::string_view name) { return binary_dir() / "bin" / name; }

}  // namespace galley::test
