// galley inspect, export and verify.
#include "end_to_end/game_project.hpp"
#include "export/commands.hpp"
#include "runtime/cooked_files.hpp"
#include "support/catch.hpp"
#include "support/paths.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <sstream>

namespace galley::test {
namespace {

using Json = nlohmann::json;
using Point = std::array<double, 3>;

/// Everything that .glb export must keep. Its accessors are added by `write_rig`.
constexpr std::string_view rig = R"({
  "asset": {"version": "2.0"},
  "nodes": [
    {"name": "hull", "mesh": 0, "children": [1, 2, 6], "extras": {"team": "red", "hits": 3, "tags": {"a": [1, "b"]}}},
    {"name": "mirror", "mesh": 0, "translation": [-2, 0, 0], "scale": [-1, 1, 1]},
    {"name": "slant", "mesh": 0, "matrix": [1,0,0,0, 0.5,2,0,0, -0.3,0.7,1,0, 0,0,4,1]},
    {"name": "left", "translation": [0, 5, 0]},
    {"name": "right", "translation": [0, 6, 0]},
    {"name": "face", "mesh": 1, "skin": 0, "weights": [0.25, 0]},
    {"name": "eye", "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}],
  "meshes": [
    {"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "_HEAT": 3}, "material": 0}]},
    {"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 4, "WEIGHTS_0": 2},
                     "targets": [{"POSITION": 5}, {"POSITION": 0}]}],
     "extras": {"targetNames": ["smile", "grow"]}}],
  "skins": [{"joints": [3, 4]}],
  "animations": [
    {"name": "wave",
     "samplers": [{"input": 3, "output": 6}, {"input": 3, "output": 7, "interpolation": "STEP"},
                  {"input": 3, "output": 8, "interpolation": "CUBICSPLINE"}],
     "channels": [{"sampler": 0, "target": {"node": 4, "path": "rotation"}},
                  {"sampler": 0, "target": {"node": 2, "path": "rotation"}},
                  {"sampler": 1, "target": {"node": 5, "path": "weights"}},
                  {"sampler": 2, "target": {"node": 0, "path": "translation"}}]}],
  "cameras": [{"type": "perspective", "perspective": {"yfov": 0.75, "znear": 0.5}}],
  "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 9, "spot": {}}]}},
  "materials": [
    {"name": "paint", "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true, "extras": {"sound": "tin"},
     "pbrMetallicRoughness": {"roughnessFactor": 0.3, "baseColorTexture":
       {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0], "scale": [2, 3]}}}},
     "normalTexture": {"index": 0, "scale": 0.5},
     "extensions": {"KHR_materials_clearcoat":
       {"clearcoatFactor": 0.75, "clearcoatNormalTexture": {"index": 0, "scale": 2}}}}],
  "textures": [{"source": 0, "sampler": 0}],
  "samplers": [{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728, "minFilter": 9985}],
  "images": [{"uri": "../maps/paint.tga"}]
})";

void write_rig(const GameProject& project) {
    Json json = Json::parse(rig);
    std::string buffer;
    const auto add = [&]<class T>(const char* type, int count, std::initializer_list<T> values) {
        const std::size_t size = values.size() * sizeof(T);
        json["accessors"].push_back({{"bufferView", json["bufferViews"].size()},
                                     {"componentType", sizeof(T) == 4 ? 5126 : 5121},
                                     {"type", type},
                                     {"count", count}});
        json["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", size}});
        buffer.append(reinterpret_cast<const char*>(values.begin()), size);
    };
    const auto floats = [&](const char* type, int count, std::initializer_list<float> values) {
        add(type, count, values);
    };
    floats("VEC3", 3, {0, 0, 0, 1, 0, 0, 0, 1, 1});
    floats("VEC2", 3, {0, 0, 1, 0, 0, 0.25F});
    floats("VEC4", 3, {1, 0, 0, 0, 0.5F, 0.5F, 0, 0, 0, 1, 0, 0});
    floats("SCALAR", 3, {0, 1, 2});
    add("VEC4", 3, std::initializer_list<std::uint8_t>{0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0});
    floats("VEC3", 3, {0, 0, 0, 0, 0, 2, 0, 0, 0});
    floats("VEC4", 3, {0, 0, 0, 1, 0, 0, 0.6F, 0.8F, 0.8F, 0, 0, 0.6F});
    floats("SCALAR", 6, {0, 0, 1, 0.5F, 0, 1});
    floats("VEC3", 9,
           {0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 0, 0, 0, 0});
    json["buffers"] = {{{"uri", "rig.bin"}, {"byteLength", buffer.size()}}};
    project.write("models/rig.gltf", json.dump());
    project.write("models/rig.bin", buffer);
    project.write("maps/paint.tga", flat_image(128, 128, 255));
}

Json json_of(const std::string& glb) {
    std::uint32_t size = 0;
    std::memcpy(&size, &glb.at(12), sizeof size);
    return Json::parse(glb.substr(20, size));
}

const Json& named(const Json& items, std::string_view name) {
    const auto found =
        std::ranges::find(items, name, [](const Json& item) { return item.value("name", ""); });
    REQUIRE(found != items.end());
    return *found;
}

/// The corners of an OBJ's triangles, in order.
std::vector<Point> corners_of(const std::string& obj) {
    std::vector<Point> points;
    std::vector<Point> corners;
    std::istringstream words(obj);
    for (std::string word; words >> word;) {
        if (word == "v") {
            auto& [x, y, z] = points.emplace_back();
            words >> x >> y >> z;
        } else if (word == "f") {
            for (int i = 0; i < 3 && words >> word; ++i)
                corners.push_back(points.at(std::stoul(word) - 1));
        }
    }
    return corners;
}

/// The farthest that a point of `a` is from the nearest of `b`.
double distance_between(const std::vector<Point>& a, const std::vector<Point>& b) {
    double farthest = 0;
    for (const Point& p : a) {
        double nearest = HUGE_VAL;
        for (const Point& q : b)
            nearest = std::min(nearest, std::hypot(p[0] - q[0], p[1] - q[1], p[2] - q[2]));
        farthest = std::max(farthest, nearest);
    }
    return farthest;
}

ProgramResult validate(const std::filesystem::path& glb) {
    const auto script = source_dir() / "tests/runtime/gltf_validator/validate.js";
    return run_program({"node", script.string(), glb.string()});
}

}  // namespace

TEST_CASE("a .glb keeps the model's structure, is valid, and cooks to the same poses") {
    const GameProject project;
    write_rig(project);
    REQUIRE(project.build().status == 0);
    const std::string glb = project.exported("models/rig.gltf", ".glb");

    project.write("again.glb", glb);
    const ProgramResult report = validate(project.source("again.glb"));
    INFO("tools/setup/gltf-validator installs the validator.\n" << report.out << report.err);
    CHECK(report.status == 0);
    std::string spoiled = glb;
    spoiled.replace(spoiled.find("VEC3"), 4, "VEC2");
    CHECK_THAT(validate(project.home().write("spoiled.glb", spoiled)).out, mentions("ACCESSOR"));

    const Json json = json_of(glb);
    const Json& hull = named(json["nodes"], "hull");
    CHECK(json["meshes"].size() == 2);
    CHECK(named(json["nodes"], "mirror")["mesh"] == hull["mesh"]);
    CHECK(hull["children"].size() == 3);
    CHECK(hull["extras"] == Json::parse(rig)["nodes"][0]["extras"]);
    CHECK(json["meshes"][0]["primitives"][0]["attributes"].contains("_HEAT"));
    CHECK(json["meshes"][1]["extras"]["targetNames"] == Json{"smile", "grow"});
    CHECK(json["cameras"] == Json::parse(rig)["cameras"]);
    CHECK(json["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"] == 9);

    const Json& paint = named(json["materials"], "paint");
    const Json& color = paint["pbrMetallicRoughness"]["baseColorTexture"];
    const Json& coat = paint["extensions"]["KHR_materials_clearcoat"];
    CHECK(paint["alphaCutoff"] == 0.25);
    CHECK(paint["doubleSided"] == true);
    CHECK(paint["extras"] == Json{{"sound", "tin"}});
    CHECK(paint["pbrMetallicRoughness"]["roughnessFactor"] == 0.3);
    CHECK(paint["normalTexture"]["scale"] == 0.5);
    CHECK(color["extensions"]["KHR_texture_transform"]["scale"] == Json{2, 3});
    CHECK(coat["clearcoatFactor"] == 0.75);
    CHECK(coat["clearcoatNormalTexture"]["scale"] == 2);
    CHECK(json["samplers"] == Json::parse(rig)["samplers"]);
    CHECK(json["images"].size() == 2);

    REQUIRE(project.build().status == 0);
    CHECK(project.inspect("again.glb")["clips"] == Json{{{"name", "wave"}, {"duration", 2}}});
    using Options = std::vector<std::string>;
    for (const Options& pose :
         {Options{}, Options{"--clip", "0", "--time", "0.4"},
          Options{"--clip", "wave", "--time", "1.5"}, Options{"--clip", "wave", "--time", "99"}}) {
        const auto first = corners_of(project.exported("models/rig.gltf", ".obj", pose));
        const auto second = corners_of(project.exported("again.glb", ".obj", pose));
        CHECK(first.size() == 12);
        CHECK(distance_between(first, second) < 0.01);
        CHECK(distance_between(second, first) < 0.01);
    }
}

TEST_CASE("an .obj is in the model's space, morphed and skinned, with fronts that stay fronts") {
    const GameProject project;
    write_rig(project);
    REQUIRE(project.build().status == 0);
    const std::string obj = project.exported("models/rig.gltf", ".obj");
    const auto corners = corners_of(obj);
    REQUIRE(corners.size() == 12);

    const std::vector<Point> mirrored{{-2, 0, 0}, {-3, 0, 0}, {-2, 1, 1}};
    const std::vector<Point> slanted{{0, 0, 4}, {1, 0, 4}, {0.2, 2.7, 5}};
    const std::vector<Point> deformed{{0, 5, 0}, {1, 5.5, 0.5}, {0, 7, 1}};
    for (const auto& expected : {mirrored, slanted, deformed})
        CHECK(distance_between(expected, corners) < 0.005);
    for (std::size_t first = 0; first < corners.size(); first += 3) {
        const auto edge = [&](std::size_t to, std::size_t axis) {
            return corners[first + to][axis] - corners[first][axis];
        };
        CHECK(edge(1, 0) * edge(2, 1) - edge(1, 1) * edge(2, 0) > 0);
    }
    CHECK_THAT(obj, mentions("vt 0 0.75\n"));
}

TEST_CASE("a large .obj has every triangle in stored order") {
    const GameProject project;
    constexpr std::uint32_t triangles = 140'000;
    project.home().write("out/strip.gly", ModelDraft(triangles).cook());
    const auto corners = corners_of(project.exported("strip", ".obj"));
    REQUIRE(corners.size() == 3 * std::size_t{triangles});
    std::uint32_t misplaced = 0;
    for (std::uint32_t i = 0; i < triangles; ++i) {
        const double left =
            std::min({corners[3 * i][0], corners[3 * i + 1][0], corners[3 * i + 2][0]});
        misplaced += left == 1 + i - i % 2 ? 0 : 1;
    }
    CHECK(misplaced == 0);
}

TEST_CASE("inspect keeps awkward names as text") {
    const GameProject project;
    ModelDraft draft;
    draft.bones[0].name = "say \"hi\"\n\x1b[2J";
    draft.bones[1].name = "caf\xe9";
    project.home().write("out/a.gly", draft.with_texture("t.png").cook());

    const Json about = project.inspect("a");
    CHECK(about["bones"] == Json{draft.bones[0].name, "caf\uFFFD"});
    CHECK(about["references"] == Json{"t.png"});
    CHECK(about["triangles"] == 2);
    CHECK(about["vertices"] == 4);
    const std::string table = project.run({"inspect", "out/a.gly"}).out;
    CHECK_THAT(table, mentions("triangles       2\n"));
    CHECK(!table.contains('\x1b'));
}

TEST_CASE("an export that cannot be done says why, and writes nothing") {
    const GameProject project;
    project.home().write("out/a.gly", ModelDraft().with_texture("t.png").cook());
    project.home().write("out/raw.gly", cook_blob("bytes"));
    project.home().write("out/small.png.gly", cook_texture());
    const auto refuses = [&](int status, const std::string& cause,
                             std::vector<std::string> command) {
        command.insert(command.begin(), "export");
        const ProgramResult result = project.run(command);
        CHECK(result.status == status);
        CHECK_THAT(result.err, mentions(cause));
        CHECK_FALSE(std::filesystem::exists(project.home() / command[3]));
    };
    refuses(2, ".obj or .glb", {"out/a.gly", "-o", "a.png"});
    refuses(2, "no clip `run`", {"out/a.gly", "-o", "a.obj", "--clip", "run"});
    refuses(2, "no level of detail 1", {"out/a.gly", "-o", "a.obj", "--lod", "1"});
    refuses(2, "no mip 4", {"out/small.png.gly", "-o", "a.png", "--mip", "4"});
    refuses(1, "`t.png`", {"out/a.gly", "-o", "a.glb"});
    refuses(1, "no such file", {"out/b.gly", "-o", "a.obj"});
    refuses(1, "cannot write", {"out/a.gly", "-o", "out/raw.gly/a.obj"});
    CHECK(project.exported("raw", ".bin") == "bytes");
}

TEST_CASE("verify names each asset that is damaged or lacks what it refers to") {
    const GameProject project;
    const ScratchFolder& home = project.home();
    home.write("out/good.gly", ModelDraft().with_texture("Maps/T.png").cook());
    home.write("out/maps/t.png.gly", cook_texture());
    home.write("out/town.gly", cook_level("a studio's own kind"));
    CHECK(project.run({"verify", "out"}).status == 0);
    REQUIRE(project.run({"pack", "out", "-o", "game.glypak"}).status == 0);
    CHECK(project.run({"verify", "game.glypak"}).status == 0);
    std::string pack = read_file(home / "game.glypak");
    pack[pack.size() - 24] ^= 1;
    home.write("game.glypak", pack);
    CHECK_THAT(project.run({"verify", "game.glypak"}).err, mentions("game.glypak(town): error"));

    ModelDraft stray_index;
    stray_index.runs[0].vertex_count = 3;
    home.write("out/stray.gly", stray_index.cook());
    home.write("out/lonely.gly", ModelDraft().with_texture("gone.png").cook());
    home.write("out/mistaken.gly", ModelDraft().with_texture("town").cook());
    const ProgramResult result = project.run({"verify", "out"});
    CHECK(result.status == 1);
    CHECK_THAT(result.err, mentions("out/stray.gly: error: an index names a vertex"));
    CHECK_THAT(result.err, mentions("out/lonely.gly: error: refers to `gone.png`"));
    CHECK_THAT(result.err, mentions("out/mistaken.gly: error: refers to `town`"));
    CHECK_THAT(result.err, !mentions("good"));

    project.write("a.obj", quad_obj());
    CHECK(project.run({"verify", "src"}).status == 2);
}

TEST_CASE("a patch is verified on top of its base") {
    const GameProject project;
    const ScratchFolder& home = project.home();
    home.write("out/t.png.gly", cook_texture());
    REQUIRE(project.run({"pack", "out", "-o", "base.glypak"}).status == 0);
    home.write("out/new.gly", ModelDraft().with_texture("t.png").cook());
    REQUIRE(project.run({"pack", "out", "-o", "patch.glypak", "--base", "base.glypak"}).status ==
            0);

    CHECK(exporting::verify(home / "patch.glypak").errors.size() == 1);
    const auto patched = exporting::verify(home / "patch.glypak", {home / "base.glypak"});
    CHECK(patched.asset_count == 2);
    CHECK(patched.errors.empty());
}

}  // namespace galley::test
