#pragma once

#include "support/run_program.hpp"
#include "support/scratch_folder.hpp"

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace galley::test {

using Names = std::set<std::string>;

struct ReportedAsset {
    std::string status;
    std::uint64_t bytes = 0;
    /// Its diagnostics, one on a line.
    std::string messages;
};

struct BuildRun : ProgramResult {
    /// From `--report`. Empty if the command was refused.
    std::map<std::string, ReportedAsset> assets;

    [[nodiscard]] Names having(std::string_view status) const;
};

/// A scratch folder with `src` in it, where the built `galley` runs.
class GameProject {
public:
    GameProject();

    [[nodiscard]] const ScratchFolder& home() const { return home_; }
    [[nodiscard]] std::filesystem::path source(std::string_view name) const;
    [[nodiscard]] std::filesystem::path cooked(std::string_view name) const;

    /// Writes `src/<name>`.
    void write(std::string_view name, std::string_view bytes) const;

    /// `galley <arguments>`, in the folder that holds `src` and `out`.
    ProgramResult run(std::vector<std::string> arguments) const;
    /// `galley build src -o <out> <options>`.
    BuildRun build(const std::vector<std::string>& options = {},
                   const std::string& out = "out") const;

    // These throw if the command fails.
    [[nodiscard]] nlohmann::json inspect(std::string_view name) const;
    [[nodiscard]] Names references(std::string_view name) const;
    /// The bytes that `galley export` writes to a file with this extension, e.g. ".obj".
    [[nodiscard]] std::string exported(std::string_view name, const std::string& extension,
                                       const std::vector<std::string>& options = {}) const;

    /// The bytes of each .gly under a folder, by asset name.
    [[nodiscard]] std::map<std::string, std::string> outputs(const std::string& out = "out") const;

private:
    ScratchFolder home_;
};

/// A square from (0, 0, 0) to (size, size, 0) with UVs, and with the material `paint` of `mtl` if
/// that is given.
std::string quad_obj(std::string_view mtl = {}, int size = 1);
/// The material `paint`, with this path as its diffuse map.
std::string textured_mtl(std::string_view path);
/// One triangle, whose vertices are in the file `bin`, with a base colour map if that is given.
std::string triangle_gltf(std::string_view bin, std::string_view image = {});
std::string triangle_bin(float size = 1);
/// A TGA image of 4 x 4 texels, which the image importer reads under any of its extensions. An
/// opaque one has no alpha channel.
std::string flat_image(std::uint8_t red, std::uint8_t green, std::uint8_t blue,
                       std::uint8_t alpha = 255);

}  // namespace galley::test
