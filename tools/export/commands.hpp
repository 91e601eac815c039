// What `galley inspect`, `export` and `verify` do. All of it reads through the runtime.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace galley::exporting {

/// The message is a whole diagnostic: `path: error: cause`.
class CommandError : public std::runtime_error {
public:
    enum class Fault : std::uint8_t { file, command };

    CommandError(Fault fault, const std::filesystem::path& path, const std::string& cause)
        : std::runtime_error(path.string() + ": error: " + cause), fault_(fault) {}

    [[nodiscard]] int exit_status() const { return fault_ == Fault::file ? 1 : 2; }

private:
    Fault fault_;
};

enum class InspectAs : std::uint8_t { text, json };

/// Describes one cooked file, ending in a newline. Throws CommandError.
std::string inspect(const std::filesystem::path& cooked, InspectAs style);

struct ExportOptions {
    /// A clip's name, or else its index.
    std::optional<std::string> clip;
    /// Seconds from the clip's start.
    std::optional<double> time;
    std::optional<std::uint32_t> lod;
    std::optional<std::uint32_t> mip;
};

/// Writes `output` whole or not at all, in the format that its extension names. A raw asset gives
/// its bytes, whatever the extension. Throws CommandError.
void export_asset(const std::filesystem::path& cooked, const std::filesystem::path& output,
                  const ExportOptions& options);

struct Verification {
    std::size_t asset_count = 0;
    /// Whole diagnostics, in the order of the assets' names.
    std::vector<std::string> errors;
};

/// Loads and decodes every asset of a folder or a pack, and looks up their references. A patch is
/// checked as a game sees it, on top of `bases` in their order. Throws CommandError if one cannot
/// be opened.
Verification verify(const std::filesystem::path& folder_or_pack,
                    const std::vector<std::string>& bases = {});

}  // namespace galley::exporting
