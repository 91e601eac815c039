#pragma once

#include <filesystem>
#include <string_view>

namespace galley::test {

/// The top of the source tree.
std::filesystem::path source_dir();
/// The top of the build tree.
std::filesystem::path binary_dir();
/// A built program, such as `galley`.
std::filesystem::path program(std::string_view name);

}  // namespace galley::test
