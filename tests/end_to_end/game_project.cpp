#include "end_to_end/game_project.hpp"

#include "support/paths.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <array>
#include <stdexcept>

namespace galley::test {

namespace fs = std::filesystem;

namespace {

std::string output_of(const ProgramResult& result) {
    if (result.status != 0) throw std::runtime_error("galley failed: " + result.err);
    return result.out;
}

}  // namespace

Names BuildRun::having(std::string_view wanted) const {
    Names names;
    for (const auto& [name, asset] : assets) {
        if (asset.status == wanted) names.insert(name);
    }
    return names;
}

GameProject::GameProject() { fs::create_directory(home_ / "src"); }

fs::path GameProject::source(std::string_view name) const { return home_ / "src" / name; }

fs::path GameProject::cooked(std::string_view name) const {
    return home_ / fmt::format("out/{}.gly", name);
}

void GameProject::write(std::string_view name, std::string_view bytes) const {
    home_.write(fmt::format("src/{}", name), bytes);
}

ProgramResult GameProject::run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), program("galley"));
    return run_program(std::move(arguments), home_.path());
}

BuildRun GameProject::build(const std::vector<std::string>& options, const std::string& out) const {
    const fs::path report = home_ / "report.json";
    fs::remove(report);
    std::vector<std::string> arguments{"build", "src", "-o", out, "--report", report};
    arguments.insert(arguments.end(), options.begin(), options.end());
    BuildRun result{run(arguments)};
    if (!fs::exists(report)) return result;

    const auto document = nlohmann::json::parse(read_file(report));
    for (const nlohmann::json& asset : document.at("assets")) {
        ReportedAsset& reported = result.assets[asset.at("name")];
        reported = {asset.at("status"), asset.at("bytes")};
        for (const nlohmann::json& diagnostic : asset.at("diagnostics")) {
            reported.messages += diagnostic.at("message").get<std::string>() + '\n';
        }
    }
    return result;
}

nlohmann::json GameProject::inspect(std::string_view name) const {
    return nlohmann::json::parse(output_of(run({"inspect", cooked(name), "--json"})));
}

Names GameProject::references(std::string_view name) const {
    return inspect(name).at("references").get<Names>();
}

std::string GameProject::exported(std::string_view name, const std::string& extension,
                                  const std::vector<std::string>& options) const {
    const fs::path file = home_ / ("exported" + extension);
    std::vector<std::string> arguments{"export", cooked(name), "-o", file};
    arguments.insert(arguments.end(), options.begin(), options.end());
    output_of(run(arguments));
    return read_file(file);
}

std::map<std::string, std::string> GameProject::outputs(const std::string& out) const {
    std::map<std::string, std::string> files;
    for (const fs::path& file : fs::recursive_directory_iterator(home_ / out)) {
        if (file.extension() != ".gly") continue;
        files[file.lexically_relative(home_ / out).replace_extension()] = read_file(file);
    }
    return files;
}

std::string quad_obj(std::string_view mtl, int size) {
    return (mtl.empty() ? "" : fmt::format("mtllib {}\nusemtl paint\n", mtl)) +
           fmt::format(
               "v 0 0 0\nv {0} 0 0\nv {0} {0} 0\nv 0 {0} 0\n"
               "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
               "f 1/1 2/2 3/3 4/4\n",
               size);
}

std::string textured_mtl(std::string_view path) {
    return fmt::format("newmtl paint\nKd 1 1 1\nmap_Kd {}\n", path);
}

std::string triangle_gltf(std::string_view bin, std::string_view image) {
    auto gltf = nlohmann::json::parse(R"({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36}],
        "materials": [{}]})");
    gltf["buffers"][0]["uri"] = bin;
    if (!image.empty()) {
        gltf["images"][0]["uri"] = image;
        gltf["textures"][0]["source"] = 0;
        gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 0;
    }
    return gltf.dump();
}

std::string triangle_bin(float size) {
    const std::array<float, 9> points{0, 0, 0, size, 0, 0, 0, size, 0};
    return {reinterpret_cast<const char*>(points.data()), sizeof points};
}

std::string flat_image(std::uint8_t red, std::uint8_t green, std::uint8_t blue,
                       std::uint8_t alpha) {
    constexpr std::uint8_t true_color = 2;
    constexpr std::uint8_t side = 4;
    const bool has_alpha = alpha < 255;
    std::vector<std::uint8_t> bytes{0, 0, true_color, 0, 0, 0, 0, 0, 0, 0, 0, 0, side, 0, side, 0};
    bytes.push_back(has_alpha ? 32 : 24);
    bytes.push_back(has_alpha ? 8 : 0);
    for (int texel = 0; texel < side * side; ++texel) {
        bytes.insert(bytes.end(), {blue, green, red});
        if (has_alpha) bytes.push_back(alpha);
    }
    return {bytes.begin(), bytes.end()};
}

}  // namespace galley::test
