#include <galley/pipeline/mesh_helpers.hpp>

#include "importers/obj/obj_importer.hpp"
#include "pipeline/importers/imported_scene.hpp"

using namespace galley::pipeline;
using namespace galley::test;

namespace {

const std::string quad =
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

SceneContent import_obj(std::string_view text) {
    MemoryContext context;
    return import_valid<ObjImporter>(context, "a.obj", text);
}

/// "line: cause"
std::string fault_in(std::string_view text) {
    try {
        import_obj(text);
    } catch (const ContentError& error) {
        return std::to_string(error.identity().line) + ": " + error.what();
    }
    return "no fault";
}

MaterialContent material_from(const std::string& statements) {
    MemoryContext context;
    context.add_file("a.mtl", "newmtl paint\n" + statements);
    return import_valid<ObjImporter>(context, "a.obj", "mtllib a.mtl\nusemtl paint\n" + quad)
        .materials.at(0);
}

}  // namespace

TEST_CASE("an OBJ reads the same however it is spelled", "[obj]") {
    const std::string text =
        GENERATE(as<std::string>{}, quad, replaced(quad, "\n", "\r\n"), replaced(quad, "\n", "\r"),
                 "\xef\xbb\xbf" + quad, replaced(quad, " ", " \t"), quad.substr(0, quad.size() - 1),
                 replaced(quad, "\n", " # a\n"), replaced(quad, "2/2 ", "2/2 \\\r\n"),
                 replaced(quad, "2/2 ", "2/2\\ \n"), "# from C:\\art\\\n" + quad,
                 replaced(quad, "v 1 1 0", "v +1. 1.0E+000 -.0 1"),
                 replaced(quad, "1/1 2/2 3/3 4/4", "-4/-4 -3/-3 -2/-2 -1/-1"),
                 "f 1/1 2/2 3/3 4/4\n" + quad.substr(0, quad.find('f')));
    CAPTURE(text);
    const SceneContent scene = import_obj(text);

    CHECK(triangles_of(scene) == std::vector<Triangle>{{{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}}},
                                                       {{{0, 0, 0}, {1, 1, 0}, {0, 1, 0}}}});
    CHECK(at_corners<glm::vec2>(scene.meshes[0].geometries[0], "uv0") ==
          std::vector<glm::vec2>{{0, 1}, {1, 1}, {1, 0}, {0, 1}, {1, 0}, {0, 0}});
}

TEST_CASE("a concave OBJ face is filled exactly", "[obj][I6]") {
    const auto triangles = triangles_of(
        import_obj("v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf 1 2 3 4 5 6\n"));
    REQUIRE(triangles.size() == 4);
    float area = 0;
    for (const Triangle& triangle : triangles) {
        CHECK(area_vector(triangle).z >= 0);
        area += area_vector(triangle).z;
    }
    CHECK(area == 3);
}

TEST_CASE("smoothing groups decide the normals that an OBJ leaves out", "[obj][G7]") {
    const auto vertices_with = [](const std::string& smoothing) {
        MeshContent mesh = import_obj(
                               "v 0 0 0\nv 0 0 1\nv 0 1 0\nv 0 1 1\nv 1 0 0\nv 1 0 1\n"
                               "v 1 1 0\nv 1 1 1\n" +
                               smoothing +
                               "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\n"
                               "f 2 6 8 4\n")
                               .meshes.at(0);
        calculate_normals(mesh, 60);
        merge_duplicate_vertices(mesh.geometries[0]);
        optimize_for_cache(mesh, mesh.geometries[0]);
        return mesh.geometries[0].vertices.size();
    };
    CHECK(vertices_with("s off\n") == 24);
    CHECK(vertices_with("s 1\n") == 8);
    CHECK(import_obj(quad).meshes[0].geometries[0].smoothing == Smoothing::by_crease_angle);
}

TEST_CASE("OBJ objects and groups become nodes with only their own positions", "[obj]") {
    const SceneContent scene = import_obj(
        "v 9 9 9\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\no w\xfcrfel\ng lid\nusemtl a\nf 2 3 4\n"
        "g empty\ng box\nf 2 3 5\ng lid\nusemtl Material #2\nf 4 3 2\nusemtl a\nf 3 4 2\n");
    REQUIRE(scene.nodes.size() == 3);
    CHECK(scene.nodes[0].name == "würfel");
    CHECK(scene.nodes[1].name == "lid");
    CHECK(scene.nodes[2].parent == NodeId{0});
    const MeshContent& lid = scene[*scene.nodes[1].mesh];
    CHECK(lid.positions.size() == 3);
    REQUIRE(lid.geometries.size() == 2);
    CHECK(lid.geometries[0].indices.size() == 6);
    CHECK(scene[*lid.geometries[1].material].name == "Material #2");
    CHECK(triangles_of(scene).back() == Triangle{{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}});
}

TEST_CASE("an OBJ group may use positions that lie far apart", "[obj]") {
    const SceneContent scene = import_obj(grid_obj(20) + "g corners\nf 441 1 21\nf 1 441 421\n");
    CHECK(scene.meshes.at(1).positions.size() == 4);
    CHECK(triangles_of(scene).back() == Triangle{{{0, 0, 0}, {20, 20, 0}, {0, 20, 0}}});
}

TEST_CASE("OBJ vertex colours are sRGB, from 0 to 1 or to 255", "[obj]") {
    const std::string color = GENERATE("1 0.50196 0", "255 128 0");
    const SceneContent scene = import_obj("v 0 0 0\nv 1 0 0 " + color + "\nv 0 1 0\nf 1 2 3\n");
    const auto colors = at_corners<glm::vec4>(scene.meshes[0].geometries[0], "color0");
    CHECK(colors[0] == glm::vec4(1));
    CHECK(is_near(colors[1], {1, 0.21586, 0, 1}));
    CHECK(colors[2] == glm::vec4(1));
}

TEST_CASE("an OBJ vertex whose colour is not a number is white", "[obj]") {
    MemoryContext context;
    const auto scene = import_valid<ObjImporter>(
        context, "a.obj", "v 0 0 0 1 0 0\nv 1 0 0 nan nan nan\nv 0 1 0 0 0 1\nf 1 2 3\n");
    CHECK(at_corners<glm::vec4>(scene.meshes[0].geometries[0], "color0") ==
          std::vector<glm::vec4>{{1, 0, 0, 1}, {1, 1, 1, 1}, {0, 0, 1, 1}});
}

TEST_CASE("an empty MTL file is named in a warning", "[obj]") {
    MemoryContext context;
    context.add_file("a.mtl", "");
    import_valid<ObjImporter>(context, "a.obj", "mtllib a.mtl\nusemtl red\n" + quad);
    REQUIRE(context.warnings.size() == 1);
    CHECK_THAT(context.warnings[0], mentions("the file is empty"));
}

TEST_CASE("an OBJ's points and lines are skipped with a warning", "[obj]") {
    MemoryContext context;
    const auto scene = import_valid<ObjImporter>(
        context, "a.obj", quad + GENERATE("l 1 \\\n3\np 2\n", "f 1/1 3/3\n"));
    CHECK(triangles_of(scene).size() == 2);
    CHECK(context.warnings == std::vector<std::string>{"points and lines are skipped"});
}

TEST_CASE("a fault in an OBJ gives its line and cause", "[obj]") {
    const auto with = [](std::string_view from, std::string_view to) {
        return fault_in(replaced(quad, from, to));
    };
    CHECK_THAT(with("3/3", "9/3"), mentions("9: a face has the index 9"));
    CHECK_THAT(with("3/3", "3/5"), mentions("9: a face has the index 5"));
    CHECK_THAT(with("3/3", "-5/3"), mentions("9: a negative index"));
    CHECK_THAT(with("3/3", "0/3"), mentions("9: a face's corner"));
    CHECK_THAT(with("3/3", "18446744073709551619/3"), mentions("9: an index is out of range"));
    CHECK_THAT(with(" 3/3 4/4\n", ""), mentions("9: the file is cut short"));
    CHECK_THAT(with("v 1 1 0", "v 1,5 1 0"), mentions("3: `1,5` has a decimal comma"));
    CHECK_THAT(with("v 1 1 0", "v 1 1"), mentions("3: a number is missing"));
    CHECK_THAT(with("v 1 1 0", "v 1 nan 0"), mentions("3: the position is not finite"));
    CHECK_THAT(with("v 1 1 0", "v 1 1 1.#INF"), mentions("3: `1.#INF` is not a number"));
    CHECK_THAT(with("v 1 1 0", "V 1 1 0"), mentions("3: `V` should be `v`"));
    CHECK_THAT(fault_in(std::string("\xff\xfev\0", 4)), mentions("UTF-16"));
    CHECK_THAT(fault_in("v 0 0 0\n"), mentions("no faces"));
}

TEST_CASE("a large OBJ reads the same wherever its windows fall", "[obj]") {
    const std::string plain = grid_obj(120);
    const std::vector<Triangle> expected = triangles_of(import_obj(plain));
    REQUIRE(expected.size() == 2 * 120 * 120);
    for (std::size_t shift = 0; shift < 6; ++shift) {
        const std::string text =
            std::string(shift, ' ') + replaced(replaced(plain, " ", " \\\n"), "\n", "\r\n");
        CHECK((triangles_of(import_obj(text)) == expected));
        const auto lines = std::ranges::count(text, '\n');
        CHECK_THAT(fault_in(text + "f 1 2 x"), mentions(std::to_string(lines + 1) + ": "));
    }
}

TEST_CASE("OBJ corners may change how they index, far into a file", "[obj]") {
    const std::string gap = "#" + std::string(std::size_t{9} << 20U, '-') + "\n";
    const SceneContent scene = import_obj(quad + gap + "vn 0 0 1\nf -4/-1/-1 -3/-1/-1 -2/-1/-1\n");
    const GeometryContent& geometry = scene.meshes.at(0).geometries.at(0);
    const auto uvs = at_corners<glm::vec2>(geometry, "uv0");
    const auto normals = at_corners<glm::vec3>(geometry, "normal");
    REQUIRE(uvs.size() == 9);
    CHECK(uvs[1] == glm::vec2(1, 1));
    CHECK(uvs[7] == glm::vec2(0, 0));
    CHECK(normals[1] == glm::vec3(0));
    CHECK(normals[7] == glm::vec3(0, 0, 1));
}

TEST_CASE("an MTL map keeps its whole name, after its options", "[obj][P4]") {
    CHECK(material_from("map_Kd old wood/oak 1.png").textures.at("base_color").file ==
          FileReference{"old wood/oak 1.png", "a.mtl"});

    const MaterialContent material = material_from(
        "MAP_KD -s 2 4 -o 0.5 0.25 0 -clamp on 1 #2.png # worn\r\n"
        "map_Bump -bm 0.5 \"n.png\"\r\n");
    const TextureReference& color = material.textures.at("base_color");
    CHECK(color.file.written == "1 #2.png");
    CHECK(color.transform == TextureTransform{.offset = {0.5, -3.25}, .scale = {2, 4}});
    CHECK(color.sampler.wrap_v == galley::format::Wrap::clamp);
    CHECK(material.textures.at("normal").file.written == "n.png");
    CHECK(material.textures.at("normal").usage == TextureUsage::normal);
    CHECK(material.normal_scale == 0.5F);
}

TEST_CASE("MTL values become a basic or a PBR material", "[obj]") {
    const MaterialContent basic = material_from("Kd 0.5\nKs 1 0 0\nNs 40\nTr 0.25\n");
    CHECK(std::get<BasicMaterialContent>(basic.shading) ==
          BasicMaterialContent{glm::vec3(0.5), 0.75, {0, 0, 0}, {1, 0, 0}, 40});
    CHECK(basic.alpha_mode == AlphaMode::blend);

    const MaterialContent pbr =
        material_from("Kd 0 0 0\nmap_Kd a.png\nPr 0.25\nmap_Pm m.png\nPc 1");
    CHECK(std::get<PbrMaterialContent>(pbr.shading) == PbrMaterialContent{.roughness = 0.25});
    CHECK(pbr.textures.at("metallic").usage == TextureUsage::data);
    CHECK(pbr.opaque_data.at("mtl.Pc") == OpaqueValue(1.0));
    CHECK(pbr.alpha_mode == AlphaMode::opaque);

    CHECK_THROWS_WITH(material_from("Kd 0,5 0,5 0,5"), mentions("decimal comma"));
}

TEST_CASE("mtllib names one file with spaces, or several files", "[obj]") {
    MemoryContext context;
    context.add_file("my kit.mtl", "\xef\xbb\xbfnewmtl a\nNs 3\n");
    context.add_file("b.mtl", "newmtl B\nNs 5\nnewmtl unused\nmap_Kd gone.png\n");
    const SceneContent scene = import_valid<ObjImporter>(
        context, "a.obj",
        "mtllib my kit.mtl b.mtl gone.mtl\nusemtl a\n" + quad + "usemtl b\nf 1 2 3");
    REQUIRE(scene.materials.size() == 2);
    CHECK(std::get<BasicMaterialContent>(scene.materials[0].shading).specular_power == 3);
    CHECK(std::get<BasicMaterialContent>(scene.materials[1].shading).specular_power == 5);
    REQUIRE(context.warnings.size() == 1);
    CHECK_THAT(context.warnings[0], mentions("`gone.mtl`"));
}
