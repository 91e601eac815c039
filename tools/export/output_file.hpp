#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace galley::exporting {

using WriteBytes = std::function<void(std::string_view)>;

/// Makes `path`, with its folders, of all that `fill` writes. If that throws, `path` stays as it
/// was. Throws CommandError.
void write_file(const std::filesystem::path& path,
                const std::function<void(const WriteBytes&)>& fill);

}  // namespace galley::exporting
