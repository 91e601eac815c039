#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace galley::test {

/// A new temporary folder, removed with the object.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

    /// Makes the file's folders too, and returns its path.
    std::filesystem::path write(std::string_view name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

/// Throws if the file cannot be opened.
std::string read_file(const std::filesystem::path& file);

}  // namespace galley::test
