#include "export/output_file.hpp"

#include "export/commands.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <random>

namespace galley::exporting {

void write_file(const std::filesystem::path& path,
                const std::function<void(const WriteBytes&)>& fill) {
    namespace fs = std::filesystem;
    std::error_code error;
    const auto fail = [&path](const std::error_code& cause) {
        throw CommandError(CommandError::Fault::file, path, "cannot write: " + cause.message());
    };
    // Renaming would put a file in the place of a device or a pipe.
    const bool in_place = fs::is_other(path, error);
    const fs::path target =
        in_place ? path
                 : path.parent_path() / fmt::format(".galley-{:x}.tmp", std::random_device()());
    fs::create_directories(path.parent_path(), error);

    try {
        std::ofstream stream(target, std::ios::binary);
        const auto check = [&] {
            if (!stream) fail({errno, std::generic_category()});
        };
        check();
        fill([&](std::string_view bytes) {
            stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
            check();
        });
        stream.close();
        check();
        if (in_place) return;
        fs::rename(target, path, error);
        if (error) fail(error);
    } catch (...) {
        if (!in_place) fs::remove(target, error);
        throw;
    }
}

}  // namespace galley::exporting
