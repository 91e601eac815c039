// What is past a limit of docs/limits.md is refused before it is read, unpacked or copied. Each of
// these inputs would otherwise take more memory than a machine has.
#include "importers/fbx/fbx_importer.hpp"
#include "pipeline/importers/gltf_file.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

#include <galley/pipeline/build.hpp>
#include <galley/pipeline/limits.hpp>

#include <fmt/core.h>

using namespace galley::pipeline;
using namespace galley::test;

namespace {

std::string list_of(std::size_t count, std::string_view item) {
    std::string list(item);
    while (--count > 0) list.append(",").append(item);
    return list;
}

/// Its first accessor holds a triangle.
struct TriangleFile : GltfFile {
    TriangleFile() { values<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}); }
};

const std::string primitive = R"({"attributes":{"POSITION":0}})";

/// One mesh of 100,000 triangles at 2,100 models, each unlike the rest in its transform or
/// material.
std::string fbx_of_copies(bool by_material) {
    std::string objects = fmt::format(
        "Geometry: 1, \"\", \"Mesh\" {{\nVertices: 0,0,0,1,0,0,0,1,0\nPolygonVertexIndex: {}\n}}\n",
        list_of(100'000, "0,1,-3"));
    std::string connections;
    for (int id = 2; id < 4202; id += 2) {
        objects += fmt::format(
            "Model: {}, \"\", \"Mesh\" {{\nProperties70: {{\nP: \"GeometricTranslation\", \"\", "
            "\"\", "
            "\"\", {}, 0, 0\n}}\n}}\nMaterial: {}, \"\", \"\" {{\n}}\n",
            id, by_material ? 0 : id, id + 1);
        connections += fmt::format("C: \"OO\",{0},0\nC: \"OO\",1,{0}\nC: \"OO\",{1},{0}\n", id,
                                   by_material ? id + 1 : 3);
    }
    return fmt::format(
        "FBXHeaderExtension: {{\nFBXVersion: 7400\n}}\nObjects: {{\n{}}}\nConnections: {{\n{}}}",
        objects, connections);
}

}  // namespace

TEST_CASE("a file past the limit for its kind is refused unread") {
    const auto [name, size, cause] = GENERATE(table<std::string, std::uint64_t, std::string>({
        {"a.fbx", limits::file_bytes + 1, "limit of 32 GiB"},
        {"a.ply", limits::file_bytes + 1, "limit of 32 GiB"},
        {"a.png", limits::whole_file_bytes + 1, "limit of 4 GiB"},
        {"a.gltf", limits::whole_file_bytes + 1, "limit of 4 GiB"},
    }));
    const ScratchFolder home;
    // The file is one hole, which takes no room on the disk.
    std::filesystem::resize_file(home.write("src/" + name, "x"), size);
    const BuildResult result = build(stock_registry(), {.root = home / "src", .out = home / "out"});
    CHECK_THAT(result.assets.at(0).diagnostics.at(0).message, mentions(cause));
}

TEST_CASE("a glTF that counts past a limit is refused from its count") {
    const auto refusal = [](std::uint64_t count, const std::string& node, const std::string& mesh) {
        TriangleFile file;
        file.accessor(fmt::format(R"("componentType":5126,"type":"VEC3","count":{})", count));
        file.import(fmt::format(R"("nodes":[{{"mesh":0{}}}],"meshes":[{{"primitives":[{}]}}])",
                                node, mesh));
    };
    const std::string counted = R"({"attributes":{"POSITION":1}})";
    const std::string instanced =
        R"(,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1}}})";
    CHECK_THROWS_WITH(refusal(3 * limits::triangles + 3, "", counted), mentions("past the limit"));
    CHECK_THROWS_WITH(refusal(limits::vertices, "", counted), mentions("1024 times"));
    CHECK_THROWS_WITH(refusal(limits::nodes, instanced, primitive), mentions("4000000 nodes"));
}

TEST_CASE("a glTF of too many nodes, or of too deep a JSON, is refused") {
    CHECK_THROWS_WITH(GltfFile().import(R"("nodes":[)" + list_of(limits::nodes + 1, "0") + "]"),
                      mentions("4000000 nodes"));
    CHECK_THROWS_WITH(
        GltfFile().import(R"("extras":)" + std::string(1025, '[') + std::string(1025, ']')),
        mentions("limit of 1024 levels"));
}

TEST_CASE("a glTF whose nodes would each copy a large value is refused") {
    const std::string node = GENERATE(R"({"mesh":0})", R"({"camera":0})",
                                      R"({"extensions":{"KHR_lights_punctual":{"light":0}}})");
    const std::string members = fmt::format(
        R"("nodes":[{0}],"meshes":[{{"primitives":[{1}],"extras":"{2}"}}],)"
        R"("cameras":[{{"type":"perspective","name":"{2}"}}],)"
        R"("extensions":{{"KHR_lights_punctual":{{"lights":[{{"type":"point","name":"{2}"}}]}}}})",
        list_of(50'000, node), primitive, std::string(1'000'000, 'x'));
    CHECK_THROWS_WITH(TriangleFile().import(members), mentions("1024 times"));
}

TEST_CASE("an FBX whose instances would be copied past the limit is refused") {
    const std::string file = fbx_of_copies(GENERATE(false, true));
    CHECK_THROWS_WITH(MemoryContext().import<FbxImporter>("a.fbx", file),
                      mentions("more than 200000000 triangles"));
}
