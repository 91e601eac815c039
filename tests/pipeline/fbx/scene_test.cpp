#include "pipeline/fbx/fbx_text.hpp"
#include "pipeline/fbx/posed_scene.hpp"
#include "support/catch.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <cmath>
#include <numbers>
#include <set>

using namespace galley::pipeline;
using namespace galley::test;

namespace {

constexpr auto set = [](const std::string& name, const std::string& values) {
    return fbx_property(name, values);
};

std::string axes(int up, int front, int front_sign) {
    return set("UnitScaleFactor", "100") + set("UpAxis", std::to_string(up)) +
           set("FrontAxis", std::to_string(front)) +
           set("FrontAxisSign", std::to_string(front_sign));
}

glm::dvec3 facing(const std::vector<glm::dvec3>& corners) {
    return glm::normalize(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
}

/// The corners of `add_triangle` on a model with `properties`.
std::vector<glm::dvec3> triangle_with(const std::string& properties) {
    FbxText file;
    file.add_triangle(file.add_model("model", properties));
    return posed_corners(import_fbx(file));
}

/// Two triangles that share the edge from position 1 to position 2.
GeometryContent hinge_with(const std::string& layers) {
    FbxText file;
    file.add_mesh(file.add_model("hinge"), "0,0,0,1,0,0,0,1,0,1,1,1", "0,1,-3,1,3,-3", layers);
    return import_fbx(file).meshes.at(0).geometries.at(0);
}

struct MaterialFile : FbxText {
    Id material;

    explicit MaterialFile(const std::string& properties, const std::string& layers = "") {
        const Id model = add_model("model");
        add_triangle(model, layers);
        material = add("Material", "paint", "", properties, "", model);
    }
    Id add_texture(const std::string& property, const std::string& path,
                   const std::string& properties = "") {
        return add("Texture", "map", "", properties,
                   fmt::format("RelativeFilename: \"{}\"\n", path), material, property);
    }
    [[nodiscard]] MaterialContent read() const { return import_fbx(*this).materials.at(0); }
};

}  // namespace

TEST_CASE("centimetres become metres once, in positions and not in scales", "[I1]") {
    FbxText file;
    file.settings = GENERATE(std::string(), set("UnitScaleFactor", "1"));
    file.add_mesh(file.add_model("cube", set("Lcl Translation", "0,200,0")),
                  "0,0,0,100,0,0,0,100,100", "0,1,-3");
    const ImportedFbx scene = import_fbx(file);

    check_near(scene.meshes.at(0).positions[2], {0, 1, 1});
    check_near(scene.nodes[0].transform.scale, {1, 1, 1});
    check_near(posed_corners(scene)[1], {1, 2, 0});
}

TEST_CASE("an upright arrow points along +Y from a Y-up and a Z-up file", "[I2]") {
    const bool z_up = GENERATE(false, true);
    FbxText file;
    file.settings = z_up ? axes(2, 1, -1) : axes(1, 2, 1);
    file.add_mesh(file.add_model("arrow"), z_up ? "-1,0,0,1,0,0,0,0,5" : "-1,0,0,1,0,0,0,5,0",
                  "0,1,-3");
    const std::vector<glm::dvec3> corners = posed_corners(import_fbx(file));

    check_near(corners[2], {0, 5, 0});
    check_near(facing(corners), {0, 0, 1});
}

TEST_CASE("a left-handed file is mirrored, faces out and leaves no negative scale") {
    FbxText file;
    file.settings = axes(1, 2, -1);
    file.add_triangle(
        file.add_model("model", set("Lcl Translation", "1,2,3") + set("Lcl Rotation", "0,90,0")),
        fbx_layer("Normal", "AllSame", "Direct", fbx_array("Normals", "0,0,1")));
    const ImportedFbx scene = import_fbx(file);
    const std::vector<glm::dvec3> corners = posed_corners(scene);

    check_near(corners[0], {1, 2, -3});
    check_near(corners[1] + corners[2], glm::dvec3(1, 2, -2) + glm::dvec3(1, 3, -3));
    check_near(facing(corners), {1, 0, 0});
    const glm::vec3 normal =
        scene.meshes[0].geometries[0].vertices.get<glm::vec3>(channel::normal)[0];
    check_near(absolute_transforms(scene)[0] * glm::dvec4(normal, 0), {1, 0, 0});
    check_near(scene.nodes[0].transform.scale, {1, 1, 1});
}

TEST_CASE("a node turns about its rotation pivot", "[I3]") {
    check_near(triangle_with(set("Lcl Rotation", "0,0,90") + set("RotationPivot", "1,0,0"))[0],
               {1, -1, 0});
}

TEST_CASE("offsets, the scaling pivot, pre- and post-rotation and the order all count") {
    check_near(triangle_with(set("Lcl Scaling", "3,1,1") + set("ScalingPivot", "1,0,0") +
                             set("ScalingOffset", "0,1,0") + set("RotationOffset", "0,0,4") +
                             set("Lcl Rotation", "0,0,90"))[0],
               {-1, -2, 4});
    check_near(triangle_with(set("PreRotation", "90,0,0") + set("Lcl Rotation", "0,0,90"))[1],
               {0, 0, 1});
    check_near(triangle_with(set("PostRotation", "0,0,90"))[1], {0, -1, 0});
    const std::string turn = set("Lcl Rotation", "90,0,90");
    check_near(triangle_with(turn)[1], {0, 1, 0});
    check_near(triangle_with(turn + set("RotationOrder", "5"))[1], {0, 0, 1});
    check_near(triangle_with(turn + set("RotationOrder", "5") + set("RotationActive", "0"))[1],
               {0, 1, 0});
}

TEST_CASE("a template gives what an object leaves out") {
    FbxText file;
    file.definitions = "ObjectType: \"Model\" { PropertyTemplate: \"FbxNode\" { Properties70: {\n" +
                       set("Lcl Translation", "7,0,0") + set("Lcl Scaling", "5,5,5") + "} } }\n";
    file.add_triangle(file.add_model("model", set("Lcl Scaling", "2,2,2")));
    check_near(posed_corners(import_fbx(file))[1], {9, 0, 0});
}

TEST_CASE("a geometric translation moves the mesh and not the child", "[I4]") {
    FbxText file;
    const FbxText::Id parent = file.add_model("parent", set("GeometricTranslation", "0,5,0"));
    const FbxText::Id triangle = file.add_triangle(parent);
    file.connect(triangle, file.add_model("child", "", parent));
    const ImportedFbx scene = import_fbx(file);

    REQUIRE(scene.nodes.size() == 2);
    check_near(posed_corners(scene)[0], {0, 5, 0});
    check_near(posed_corners(scene)[3], {0, 0, 0});
}

TEST_CASE("a geometric scale that mirrors leaves the faces out") {
    check_near(facing(triangle_with(set("GeometricScaling", "-1,1,1"))), {0, 0, 1});
}

TEST_CASE("a turned child takes its parent's scale as its inherit type says") {
    const double diagonal = std::sqrt(0.5);
    const auto [type, x, y] =
        GENERATE_COPY(table<const char*, double, double>({{"0", 2 + 2 * diagonal, 2 * diagonal},
                                                          {"1", 2 + 2 * diagonal, diagonal},
                                                          {"2", 2 + diagonal, diagonal}}));
    FbxText file;
    const FbxText::Id parent = file.add_model("parent", set("Lcl Scaling", "2,1,1"));
    file.add_triangle(file.add_model(
        "child",
        set("InheritType", type) + set("Lcl Translation", "1,0,0") + set("Lcl Rotation", "0,0,45"),
        parent));
    check_near(posed_corners(import_fbx(file))[1], {x, y, 0});
}

TEST_CASE("models that are their own ancestors are refused") {
    FbxText file;
    file.add_model("hen", "", 2);
    file.add_model("egg", "", 1);
    CHECK_THROWS_WITH(import_fbx(file), mentions("cycle"));
}

TEST_CASE("each mapping and reference mode finds a corner's value") {
    using Row = std::vector<float>;
    const auto [mapping, indices, expected] = GENERATE(table<const char*, const char*, Row>({
        {"ByPolygonVertex", "", {1, 2, 3, 4, 5, 6}},
        {"ByPolygonVertex", "5,4,3,-1,1,0", {6, 5, 4, 0, 2, 1}},
        {"ByVertice", "", {1, 2, 3, 2, 4, 3}},
        {"ByVertex", "3,2,1,0", {4, 3, 2, 3, 1, 2}},
        {"ByPolygon", "4,2", {5, 5, 5, 3, 3, 3}},
        {"ByPolygon", "", {1, 2, 3, 4, 5, 6}},
        {"AllSame", "", {1, 1, 1, 1, 1, 1}},
    }));
    const std::string values = fbx_array("UV", "1,0.25,2,0,3,0,4,0,5,0,6,0");
    const GeometryContent geometry =
        hinge_with(*indices == 0 ? fbx_layer("UV", mapping, "Direct", values)
                                 : fbx_layer("UV", mapping, "IndexToDirect",
                                             values + fbx_array("UVIndex", indices)));

    Row found;
    for (const glm::vec2& uv : geometry.vertices.get<glm::vec2>("uv0")) {
        found.push_back(uv.x);
        CHECK(uv.y == (uv.x == 1 ? 0.75F : 1));
    }
    CHECK(found == expected);
}

TEST_CASE("colours are kept, and a tangent's sign comes from its binormal") {
    const auto whole = [](const std::string& kind, const std::string& numbers) {
        return fbx_layer(kind, "AllSame", "Direct", fbx_array(kind + "s", numbers));
    };
    const GeometryContent geometry =
        hinge_with(whole("Normal", "0,0,1") + whole("Tangent", "1,0,0") +
                   whole("Binormal", "0,-1,0") + whole("Color", "1,0.5,0,0.25"));
    CHECK(geometry.vertices.get<glm::vec4>(channel::tangent)[5] == glm::vec4(1, 0, 0, -1));
    CHECK(geometry.vertices.get<glm::vec4>("color0")[5] == glm::vec4(1, 0.5, 0, 0.25));
}

TEST_CASE("without normals, soft edges and shared groups smooth, and nothing else does") {
    const auto [mapping, values, normals] = GENERATE(table<const char*, const char*, std::size_t>({
        {"ByPolygon", "3,6", 4},
        {"ByPolygon", "1,2", 6},
        {"ByPolygon", "0,0", 6},
        {"ByEdge", "0,1,0,0,0", 4},
        {"ByEdge", "1,0,1,1,1", 6},
    }));
    const GeometryContent geometry =
        hinge_with(fbx_array("Edges", "0,1,2,3,4") +
                   fbx_layer("Smoothing", mapping, "Direct", fbx_array("Smoothing", values)));

    CHECK(geometry.smoothing == Smoothing::by_group);
    const auto groups = geometry.vertices.get<std::uint32_t>(channel::smoothing_group);
    CHECK(std::set(groups.begin(), groups.end()).size() == normals);
    CHECK(hinge_with("").smoothing == Smoothing::by_crease_angle);
}

TEST_CASE("points, lines and NURBS are skipped with a warning, and a concave polygon is filled") {
    FbxText file;
    file.add_mesh(file.add_model("ell"), "2,0,0,2,1,0,1,1,0,1,2,0,0,2,0,0,0,0",
                  "-1,0,-2,0,1,2,3,4,5");
    file.add("Geometry", "", "NurbsSurface", "", "", file.add_model("sheet"));
    const ImportedFbx scene = import_fbx(file);

    const std::vector<glm::dvec3> corners = posed_corners(scene);
    REQUIRE(corners.size() == 12);
    double area = 0;
    for (std::size_t i = 0; i < corners.size(); i += 3) {
        area +=
            glm::length(glm::cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i])) / 2;
    }
    CHECK(area == 3);
    REQUIRE(scene.warnings.size() == 2);
    CHECK_THAT(scene.warnings[0], mentions("NURBS"));
    CHECK_THAT(scene.warnings[1], mentions("2 points and lines"));
}

TEST_CASE("instances share a mesh unless their materials differ") {
    MaterialFile file("");
    const FbxText::Id geometry = 2;
    file.connect(geometry, file.add_model("same"));
    const FbxText::Id other = file.add_model("other");
    file.connect(geometry, other);
    file.add("Material", "rust", "", "", "", other);
    const ImportedFbx scene = import_fbx(file);

    CHECK(scene.nodes[0].mesh == scene.nodes[1].mesh);
    CHECK(scene[*scene[*scene.nodes[1].mesh].geometries.at(0).material].name == "paint");
    CHECK(scene[*scene[*scene.nodes[2].mesh].geometries.at(0).material].name == "rust");
}

TEST_CASE("Phong's colours are multiplied by their factors") {
    const auto basic = std::get<BasicMaterialContent>(
        MaterialFile(set("DiffuseColor", "1,0.5,0") + set("DiffuseFactor", "0.5") +
                     set("EmissiveColor", "1,1,1") + set("EmissiveFactor", "0") +
                     set("SpecularColor", "0,1,0") + set("ShininessExponent", "40"))
            .read()
            .shading);
    CHECK(basic == BasicMaterialContent{
                       .diffuse = {0.5, 0.25, 0}, .specular = {0, 1, 0}, .specular_power = 40});
}

TEST_CASE("a material is transparent only where its exporter means it") {
    const auto [properties, alpha] = GENERATE(table<std::string, float>({
        {set("TransparencyFactor", "1") + set("TransparentColor", "0,0,0"), 1},
        {set("TransparencyFactor", "1"), 1},
        {set("TransparencyFactor", "0") + set("TransparentColor", "1,1,1"), 1},
        {set("TransparencyFactor", "1") + set("TransparentColor", "1,1,1") + set("Opacity", "1"),
         1},
        {set("TransparencyFactor", "1") + set("TransparentColor", "0.75,0.75,0.75"), 0.25},
        {set("TransparencyFactor", "0.25"), 0.75},
        {set("TransparencyFactor", "0.5") + set("TransparentColor", "0,0,0") +
             set("Opacity", "0.5"),
         0.5},
    }));
    const MaterialContent material = MaterialFile(properties).read();
    CHECK(std::get<BasicMaterialContent>(material.shading).alpha == alpha);
    CHECK(material.alpha_mode == (alpha == 1 ? AlphaMode::opaque : AlphaMode::blend));
}

TEST_CASE("the physically based shaders of Maya, 3ds Max and Blender become PBR materials") {
    const auto [creator, properties] = GENERATE(table<const char*, std::string>({
        {"Maya", set("Maya|baseColor", "1,0,0") + set("Maya|base", "0.5") +
                     set("Maya|metalness", "0.75") + set("Maya|specularRoughness", "0.25")},
        {"Maya", set("Maya|base_color", "0.5,0,0") + set("Maya|metallic", "0.75") +
                     set("Maya|roughness", "0.25")},
        {"Max", set("3dsMax|Parameters|base_color", "0.5,0,0,1") +
                    set("3dsMax|Parameters|metalness", "0.75") +
                    set("3dsMax|Parameters|roughness", "0.75") +
                    set("3dsMax|Parameters|roughness_inv", "1")},
        {"Blender (stable FBX IO) - 4.1.0 - 5.11.4", set("DiffuseColor", "0.5,0,0") +
                                                         set("ReflectionFactor", "0.75") +
                                                         set("Shininess", "56.25")},
    }));
    MaterialFile file(properties);
    file.creator = creator;
    CHECK(std::get<PbrMaterialContent>(file.read().shading) ==
          PbrMaterialContent{.base_color = {0.5, 0, 0, 1}, .metallic = 0.75, .roughness = 0.25});
}

TEST_CASE("textures get their slot, usage, UV set, wrap and transform") {
    const auto uv_set = [](const std::string& name) {
        return fbx_layer("UV", "AllSame", "Direct",
                         "Name: \"" + name + "\"\n" + fbx_array("UV", "0,0"));
    };
    MaterialFile file(set("DiffuseColor", "0,0,0"), uv_set("first") + uv_set("second"));
    file.add_texture("DiffuseColor", "leaf.png",
                     set("Scaling", "2,3,1") + set("Translation", "0.5,0.25,0"));
    file.add_texture("TransparentColor", "leaf.png");
    file.add_texture("NormalMap", "..\\bumps.png",
                     set("UVSet", "\"second\"") + set("WrapModeV", "1"));
    file.add_texture("SpecularColor", "");
    file.add_texture("Maya|TEX_brdf_lut", "ibl_brdf_lut.png");
    const MaterialContent material = file.read();

    REQUIRE(material.textures.size() == 2);
    CHECK(material.alpha_mode == AlphaMode::blend);
    check_near(std::get<BasicMaterialContent>(material.shading).diffuse, {1, 1, 1});
    CHECK(material.textures.at("base_color") ==
          TextureReference{.file = {"leaf.png"},
                           .transform = {.offset = {0.5, -2.25}, .scale = {2, 3}}});
    CHECK(material.textures.at("normal") ==
          TextureReference{.file = {"..\\bumps.png"},
                           .usage = TextureUsage::normal,
                           .uv_set = 1,
                           .sampler = {.wrap_v = galley::format::Wrap::clamp}});
}

TEST_CASE("a turned or swapped texture samples the texel that it does in the file") {
    const bool swapped = GENERATE(false, true);
    MaterialFile file("");
    file.add_texture(
        "DiffuseColor", "a.png",
        set("Rotation", "0,0,90") + set("Scaling", "2,3,1") + set("UVSwap", swapped ? "1" : "0"));
    const auto [offset, angle, scale] = file.read().textures.at("base_color").transform;

    // The file's UV (0.25, 0.5).
    const glm::dvec2 scaled(0.25 * scale[0], 0.5 * scale[1]);
    const double u = offset[0] + std::cos(angle) * scaled.x + std::sin(angle) * scaled.y;
    const double v = offset[1] - std::sin(angle) * scaled.x + std::cos(angle) * scaled.y;
    check_near({u, 1 - v, 0}, swapped ? glm::dvec3(-0.75, 1, 0) : glm::dvec3(-1.5, 0.5, 0));
}

TEST_CASE("an embedded image comes with each texture that names it", "[P7]") {
    MaterialFile file("");
    const std::string path = "Filename: \"C:/art/a.png\"\n";
    file.add("Video", "first", "Clip", "", path + "Content: ,\n \"iVBORwA=\"\n",
             file.add_texture("DiffuseColor", "a.png"));
    file.add("Video", "second", "Clip", "", path, file.add_texture("EmissiveColor", "a.png"));
    const MaterialContent material =
        import_fbx(file, GENERATE(FbxEncoding::text, FbxEncoding::little_endian)).materials.at(0);

    const std::shared_ptr<const Bytes>& image = material.textures.at("base_color").embedded;
    REQUIRE(image != nullptr);
    CHECK(std::string(reinterpret_cast<const char*>(image->data()), image->size()) ==
          std::string("\x89PNG\0", 5));
    CHECK(material.textures.at("emissive").embedded == image);
}

TEST_CASE("an embedded image that is not base 64 is refused") {
    MaterialFile file("");
    file.add("Video", "first", "Clip", "", "Content: \"iV?O\"\n",
             file.add_texture("DiffuseColor", "textures/of/a/long/path.png"));
    CHECK_THROWS_WITH(file.read(), mentions("base 64"));
}

TEST_CASE("user properties reach the node, and others do not") {
    FbxText file;
    file.add_model(
        "door", fbx_property("health", "2.5", "A+U") + fbx_property("key", "\"red\"", "U") +
                    fbx_property("tint", "1,0,0", "AU") +
                    "P: \"locked\", \"Bool\", \"\", \"U\",1\n" + set("DefaultAttributeIndex", "0"));
    CHECK(import_fbx(file).nodes[0].opaque_data ==
          OpaqueData{{"health", 2.5},
                     {"key", std::string("red")},
                     {"locked", true},
                     {"tint", std::vector{1.0, 0.0, 0.0}}});
}

TEST_CASE("cameras and lights face along -Z, and their children stay where they are") {
    FbxText file;
    file.settings = "";
    const FbxText::Id camera = file.add_model("camera");
    file.add("NodeAttribute", "", "Camera",
             set("FieldOfView", "90") + set("NearPlane", "50") + set("AspectWidth", "640") +
                 set("AspectHeight", "320"),
             "", camera);
    file.add_triangle(file.add_model("child", set("Lcl Translation", "100,0,0"), camera));
    file.add("NodeAttribute", "", "Light",
             set("LightType", "2") + set("OuterAngle", "90") + set("Intensity", "250"), "",
             file.add_model("lamp"));
    const ImportedFbx scene = import_fbx(file);

    check_near(absolute_transforms(scene)[0] * glm::dvec4(0, 0, -1, 0), {1, 0, 0});
    check_near(absolute_transforms(scene)[0] * glm::dvec4(0, 1, 0, 0), {0, 1, 0});
    check_near(absolute_transforms(scene)[2] * glm::dvec4(0, 0, -1, 0), {0, -1, 0});
    check_near(posed_corners(scene)[1], {1.01, 0, 0});
    const auto number = [&](int node, const char* key) {
        return std::get<double>(scene.nodes[node].opaque_data.at(key));
    };
    CHECK_THAT(number(0, "camera.yfov"), WithinRel(std::numbers::pi / 2));
    CHECK(number(0, "camera.aspect_ratio") == 2);
    CHECK(number(0, "camera.znear") == 0.5);
    CHECK(std::get<std::string>(scene.nodes[2].opaque_data.at("light.type")) == "spot");
    CHECK_THAT(number(2, "light.outer_cone_angle"), WithinRel(std::numbers::pi / 4));
    CHECK(number(2, "light.intensity") == 2.5);
}
