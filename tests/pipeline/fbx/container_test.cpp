#include "pipeline/fbx/fbx_text.hpp"
#include "pipeline/fbx/posed_scene.hpp"
#include "support/catch.hpp"

#include <glm/geometric.hpp>

#include <cmath>

using namespace galley::pipeline;
using namespace galley::test;

namespace {

FbxEncoding each_encoding() {
    return GENERATE(FbxEncoding::text, FbxEncoding::little_endian, FbxEncoding::big_endian);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text;
}

FbxText moved_triangle() {
    FbxText file;
    file.add_triangle(file.add_model("roof", fbx_property("Lcl Translation", "0.5,2,-3e0")));
    return file;
}

/// Two triangles, of which only the first has the texture, and a take that moves and morphs them.
const std::string version_6 = R"(; FBX 6.1.0 project file
Objects: {
  Model: "Model::wing", "Mesh" {
    Properties60: {
      Property: "Lcl Translation", "Lcl Translation", "A+",0,0,100
      Property: "bent", "Number", "A+N",0
    }
    Shading: T
    Vertices: 0,0,0,100,0,0
      ,0,100,0,
      100,100,0
    PolygonVertexIndex: 0,1,-3,1,3,-3
    LayerElementTexture: 0 {
      MappingInformationType: "ByPolygon"
      TextureId: 0,-1
    }
    Shape: "bent" {
      Indexes: 1
      Vertices: 0,0,50
    }
  }
  Model: "Model::Producer Top", "Camera" {
  }
  Material: "Material::paint", "" {
    Properties60: {
      Property: "Diffuse", "Color", "A+",0.5,0.25,0
    }
  }
  Texture: "Texture::file1", "TextureVideoClip" {
    FileName: "C:/art/wing.tga"
    RelativeFilename: "maps\wing.tga"
  }
}
Connections: {
  Connect: "OO", "Model::wing", "Model::Scene"
  Connect: "OO", "Material::paint", "Model::wing"
  Connect: "OO", "Texture::file1", "Model::wing"
}
Takes: {
  Take: "flap" {
    LocalTime: 46186158000,184744632000
    Model: "Model::wing" {
      Channel: "Transform" {
        Channel: "T" {
          Channel: "X" {
            KeyVer: 4005
            Key: 46186158000,0,U,s,0,0,n,92372316000,100,C,s,138558474000,200,L
              ,184744632000,400,U,a,r,0.5
          }
          Channel: "Y" {
            Default: 700
          }
        }
      }
      Channel: "bent" {
        Key: 46186158000,0,L,184744632000,100,L
      }
    }
  }
})";

}  // namespace

TEST_CASE("text and binary in both byte orders and offset sizes give one scene") {
    FbxText file = moved_triangle();
    file.version = GENERATE(7100, 7400, 7500, 7700);
    const ImportedFbx scene = import_fbx(file, each_encoding());

    REQUIRE(scene.nodes.size() == 1);
    CHECK(scene.nodes[0].name == "roof");
    CHECK(posed_corners(scene) ==
          std::vector<glm::dvec3>{{0.5, 2, -3}, {1.5, 2, -3}, {0.5, 3, -3}});
    CHECK(scene.warnings.empty());
}

TEST_CASE("a mesh large enough to be read in pieces is the same in each encoding") {
    constexpr std::size_t side = 135;
    const MeshContent text = import_fbx(grid_fbx(side, FbxEncoding::text)).meshes.at(0);
    const MeshContent binary = import_fbx(grid_fbx(side, FbxEncoding::big_endian)).meshes.at(0);

    const GeometryContent& geometry = text.geometries.at(0);
    CHECK(geometry.indices.size() == 6 * side * side);
    check_near(text.positions[geometry.vertices.position_indices[geometry.indices.back()]],
               {1.35, 0.03 * (std::sin(135 * 0.11) + std::cos(134 * 0.07)), 1.34});
    check_near(
        geometry.vertices.get<glm::vec3>(channel::normal).back(),
        glm::normalize(glm::dvec3(-0.33 * std::cos(135 * 0.11), 1, 0.21 * std::sin(134 * 0.07))));
    CHECK((text.positions == binary.positions));
    CHECK((geometry.vertices.channels.at(0).data ==
           binary.geometries.at(0).vertices.channels.at(0).data));
}

TEST_CASE("version 6 keeps meshes in models, textures on polygons and keys in takes") {
    const ImportedFbx scene = import_fbx(encode_fbx(version_6, each_encoding()));

    REQUIRE(scene.nodes.size() == 1);
    const std::vector<GeometryContent>& geometries = scene.meshes.at(0).geometries;
    REQUIRE(geometries.size() == 2);
    const MaterialContent& plain = scene[*geometries[0].material];
    CHECK(plain.textures.empty());
    check_near(std::get<BasicMaterialContent>(plain.shading).diffuse, {0.5, 0.25, 0});
    CHECK(scene[*geometries[1].material].textures.at("base_color").file.written ==
          "maps\\wing.tga");
    CHECK(geometries[1].vertices.position_indices == Array<std::uint32_t>{0, 1, 2});

    REQUIRE(scene.animations.size() == 1);
    CHECK(scene.animations[0].name == "flap");
    CHECK(scene.animations[0].duration == 3);
    check_near(posed_corners(scene)[0], {1, 0, 1});
    check_near(posed_corners(at_time(scene, 0, 0.25))[0], {1.15625, 7, 1 + 0.5 / 12}, 1e-3);
    check_near(posed_corners(at_time(scene, 0, 1.5))[0], {2, 7, 1.25});
    check_near(posed_corners(at_time(scene, 0, 2.5))[0], {4, 7, 1 + 0.5 * 2.5 / 3});
}

TEST_CASE("a file that is cut short at any length is refused") {
    const std::string whole = encode_fbx(moved_triangle().text(), each_encoding());
    for (std::size_t length = 0; length < whole.size(); ++length) {
        CAPTURE(length);
        CHECK_THROWS_AS(import_fbx(whole.substr(0, length)), ContentError);
    }
}

TEST_CASE(
    "a version 6 text that is cut short is refused, or warned of if only its takes are gone") {
    const std::size_t takes = version_6.find("\nTakes:");
    for (std::size_t length = 0; length < version_6.size(); ++length) {
        CAPTURE(length);
        if (length == takes || length == takes + 1) {
            CHECK_THAT(import_fbx(version_6.substr(0, length)).warnings.at(0),
                       mentions("truncated"));
        } else {
            CHECK_THROWS_AS(import_fbx(version_6.substr(0, length)), ContentError);
        }
    }
}

TEST_CASE("text is read however it was saved") {
    const std::string clean = moved_triangle().text();
    const std::string saved = GENERATE_COPY(
        "\xEF\xBB\xBF" + clean, replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"),
        replaced(clean, "a: 0,0,0,", "a: ,0, ; a note: 1, }\n+0,0.,"));
    CHECK(posed_corners(import_fbx(saved)) == posed_corners(import_fbx(clean)));
}

TEST_CASE("names lose their class and their escapes, and become UTF-8") {
    FbxText file;
    file.add_model("a::b &quot;c&quot; gr\xF6\xDF");
    CHECK(import_fbx(file).nodes.at(0).name == "a::b \"c\" größ");
}

TEST_CASE("bad text is refused with its cause") {
    const auto [from, to, cause] = GENERATE(table<const char*, const char*, const char*>({
        {"7400", "5800", "too old"},
        {"a: 0,0,0,", "a: 0,0,", "no multiple of 3"},
        {"a: 0,0,0,", "a: 0,5,0,5,0,5,", "decimal commas"},
        {"0,1,-3", "0,1,-4", "vertex 3"},
        {"100.0", "0", "UnitScaleFactor"},
        {"\"OO\",1,0", "\"OO\",1,0 } }", "closes nothing"},
    }));
    const std::string text = replaced(moved_triangle().text(), from, to);
    CHECK_THROWS_WITH(import_fbx(text), mentions(cause));
}

TEST_CASE("an error in text has its line") {
    try {
        import_fbx(
            "Objects: {\n Model: 1, \"Model::a\", \"Mesh\" {\n  Vertices: 0,0,\n 0.1.2\n "
            "}\n}\nConnections: {\n}");
        FAIL("the number was accepted");
    } catch (const ContentError& error) {
        CHECK(error.identity().line == 4);
        CHECK_THAT(error.what(), mentions("`0.1.2` is not a number"));
    }
}

TEST_CASE("what is not FBX is refused") {
    CHECK_THROWS_WITH(import_fbx(""), mentions("empty"));
    CHECK_THROWS_WITH(import_fbx("v 0 0 0\nf 1 1 1\n"), mentions("not FBX"));
    CHECK_THROWS_WITH(import_fbx(std::string("\xFF\xFE;\0 \0F\0", 8)), mentions("UTF-8"));
    std::string nested;
    for (int depth = 0; depth < 100'000; ++depth) nested += "A: {";
    CHECK_THROWS_WITH(import_fbx(nested), mentions("nested"));
}

TEST_CASE("a damaged binary array is refused") {
    std::string bytes = encode_fbx(moved_triangle().text(), FbxEncoding::little_endian);
    const std::size_t count = bytes.find("Verticesd") + 9;
    SECTION("whose count is more than its data can hold") {
        bytes[count + 3] = 0x7f;
        CHECK_THROWS_WITH(import_fbx(bytes), mentions("more than its data can hold"));
    }
    SECTION("whose compressed data is wrong") {
        bytes[count + 16] ^= 0x55;
        CHECK_THROWS_WITH(import_fbx(bytes), mentions("damaged"));
    }
}
