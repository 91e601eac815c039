#include <galley/pipeline/mesh_helpers.hpp>

#include "pipeline/importers/gltf_file.hpp"
#include "pipeline/importers/imported_scene.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

using namespace galley::pipeline;
using namespace galley::test;
using std::int16_t, std::uint16_t, std::uint8_t;

namespace {

const std::string positions = R"("attributes":{"POSITION":0})";
const std::string one_mesh = R"("meshes":[{"primitives":[{)" + positions + "}]}]";

/// Accessor 0 is `unit_triangle`.
struct TriangleFile : GltfFile {
    TriangleFile() { values<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}); }
};

}  // namespace

TEST_CASE("a sparse glTF accessor with no view lies over zeros", "[gltf][I7]") {
    GltfFile file;
    file.view(bytes_of<uint8_t>({1, 2}));
    file.view(bytes_of<float>({1, 0, 0, 0, 1, 0}));
    file.accessor(R"("type":"VEC3","componentType":5126,"count":3,"sparse":{"count":2,
        "indices":{"bufferView":0,"componentType":5121},"values":{"bufferView":1}})");
    CHECK(triangles_of(file.import_primitive(positions)) == std::vector{unit_triangle});
}

TEST_CASE("interleaved, quantised and normalised glTF attributes become floats", "[gltf]") {
    GltfFile file;
    file.view(bytes_of<int16_t>({0, 0, 0, 32767, -32768, 0, 5, 0, 0, 0, 0, 0, 0, -7, 0, 0, 0, 0}),
              R"(,"byteStride":12)");
    file.accessor(R"("bufferView":0,"type":"VEC3","componentType":5122,"count":3)");
    file.accessor(R"("bufferView":0,"byteOffset":6,"type":"VEC2","componentType":5122,"count":3,
        "normalized":true)");
    file.values<uint8_t>("VEC3", {255, 51, 0, 0, 0, 0, 0, 0, 0}, R"(,"normalized":true)");
    file.values<float>("SCALAR", {4, 5, 6});
    const SceneContent scene = file.import_primitive(
        R"("attributes":{"POSITION":0,"TEXCOORD_1":1,"COLOR_0":2,"_WIND":3})");

    CHECK(triangles_of(scene)[0] == Triangle{{{0, 0, 0}, {5, 0, 0}, {0, -7, 0}}});
    const GeometryContent& geometry = scene.meshes[0].geometries[0];
    CHECK(at_corners<glm::vec2>(geometry, "uv1")[0] == glm::vec2(1, -1));
    CHECK(at_corners<glm::vec4>(geometry, "color0")[0] == glm::vec4(1, 0.2F, 0, 1));
    CHECK(at_corners<float>(geometry, "_WIND") == std::vector<float>{4, 5, 6});
    CHECK(geometry.smoothing == Smoothing::flat);
}

TEST_CASE("glTF strips and fans keep their winding, and lines are skipped", "[gltf]") {
    GltfFile file;
    file.values<float>("VEC3", {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0});
    file.values<uint8_t>("SCALAR", {3, 0, 2, 1, 1});
    const std::string mode = GENERATE(R"(,"mode":5,"indices":1)", R"(,"mode":6)");
    const auto triangles =
        triangles_of(file.import_primitive(positions + mode + "},{" + positions + R"(,"mode":1)"));
    REQUIRE(triangles.size() == 2);
    for (const Triangle& triangle : triangles) CHECK(area_vector(triangle).z == 0.5F);
    CHECK_THAT(file.context.warnings.at(0), mentions("lines"));
}

TEST_CASE("a glTF mesh under a mirrored node is shared, and still faces out", "[gltf][I5]") {
    const std::string mirror =
        GENERATE(R"("scale":[-1,1,1])", R"("matrix":[-1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1])");
    const SceneContent scene =
        TriangleFile().import(one_mesh + R"(,"nodes":[{"mesh":0},{"mesh":0,)" + mirror + "}]");
    REQUIRE(scene.meshes.size() == 1);
    for (const glm::dmat4& transform : absolute_transforms(scene)) {
        SceneContent placed;
        placed[placed.add_node("")].mesh = placed.add(scene.meshes[0]);
        calculate_normals(placed.meshes[0], 60);
        transform_mesh(placed.meshes[0], transform);
        CHECK(area_vector(triangles_of(placed)[0]).z == 0.5F);
        CHECK(
            is_near(at_corners<glm::vec3>(placed.meshes[0].geometries[0], "normal")[0], {0, 0, 1}));
    }
    CHECK(triangles_of(scene)[1][1] == glm::vec3(-1, 0, 0));
}

TEST_CASE("glTF primitives that share vertices take only those that they use", "[gltf]") {
    GltfFile file;
    file.values<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 9, 9, 9, 0, 0, 1});
    file.values<float>("VEC3", {0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0, 0, 2});
    file.values<uint16_t>("SCALAR", {0, 1, 2});
    file.values<uint16_t>("SCALAR", {4, 1, 0});
    const std::string shared = positions + R"(,"targets":[{"POSITION":1}],"indices":)";
    const SceneContent scene = file.import_primitive(shared + "2},{" + shared + "3");

    CHECK(triangles_of(scene) == std::vector{unit_triangle, {{{0, 0, 1}, {1, 0, 0}, {0, 0, 0}}}});
    const MeshContent& mesh = scene.meshes[0];
    CHECK(mesh.positions.size() == 6);
    const MorphTargetContent& target = mesh.morph_targets.at(0);
    REQUIRE(target.rows.size() == 1);
    CHECK(target.rows[0] == at_corners<std::uint32_t>(mesh.geometries[1], "morph_row")[0]);
    CHECK(target.position_deltas[0] == glm::vec3(0, 0, 2));
}

TEST_CASE("only a glTF's default scene is read, with the joints that it needs", "[gltf]") {
    TriangleFile file;
    file.values<uint8_t>("VEC4", {0, 99, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
    file.values<uint8_t>("VEC4", {255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0},
                         R"(,"normalized":true)");
    file.values<float>("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 7, 0, 0, 1});
    const SceneContent scene = file.import(R"("scene":1,"scenes":[{"nodes":[0]},{"nodes":[1]}],
        "nodes":[{"name":"other","mesh":0},{"mesh":0,"skin":0},{"name":"hip"},{"children":[2]}],
        "skins":[{"joints":[2],"inverseBindMatrices":3}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}}]}])");

    REQUIRE(scene.nodes.size() == 3);
    const BoneContent& joint = scene[scene.nodes[0].skin.value()].joints.at(0);
    CHECK(scene[joint.node].name == "hip");
    CHECK(scene[joint.node].parent == NodeId{1});
    CHECK(joint.inverse_bind[3].x == 7);
    CHECK(at_corners<glm::uvec4>(scene.meshes[0].geometries[0], "joints0")[0] == glm::uvec4(0));
    CHECK(at_corners<glm::vec4>(scene.meshes[0].geometries[0], "weights0")[0].x == 1);
}

TEST_CASE("glTF clips keep their keys, with a channel for each morph target", "[gltf]") {
    TriangleFile file;
    file.values<float>("SCALAR", {0.5, 2});
    file.values<int16_t>("VEC4", {0, 0, 0, 32767, 0, -32767, 0, 0}, R"(,"normalized":true)");
    file.values<float>("SCALAR", {1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6});
    const SceneContent scene = file.import(R"("nodes":[{"mesh":0}],"meshes":[{"weights":[0,0.5],
        "extras":{"targetNames":["smile","frown"]},
        "primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":0},{}]}]}],
        "animations":[{"name":"talk","samplers":[{"input":1,"output":2,"interpolation":"STEP"},
                                          {"input":1,"output":3,"interpolation":"CUBICSPLINE"}],
            "channels":[{"sampler":0,"target":{"node":0,"path":"rotation"}},
                        {"sampler":1,"target":{"node":0,"path":"weights"}}]}])");

    CHECK(scene.meshes[0].morph_targets.at(1).name == "frown");
    CHECK(scene.meshes[0].morph_targets.at(1).default_weight == 0.5F);
    const AnimationContent& clip = scene.animations.at(0);
    CHECK(clip.duration == 2);
    REQUIRE(clip.channels.size() == 3);
    CHECK(clip.channels[0].interpolation == Interpolation::step);
    CHECK(clip.channels[0].values == std::vector<float>{0, 0, 0, 1, 0, -1, 0, 0});
    CHECK(clip.channels[2].interpolation == Interpolation::cubic);
    CHECK(clip.channels[2].morph_target == 1);
    CHECK(clip.channels[2].values == std::vector<float>{-1, -2, -3, -4, -5, -6});
}

TEST_CASE("a glTF animation pointer may name a node's transform or one morph weight", "[gltf]") {
    TriangleFile file;
    file.values<float>("SCALAR", {0, 1, 2});
    const auto channel = [](const std::string& sampler, const std::string& pointer) {
        return R"({"sampler":)" + sampler + R"(,"target":{"path":"pointer","extensions":{)" +
               R"("KHR_animation_pointer":{"pointer":")" + pointer + R"("}}}})";
    };
    const SceneContent scene = file.import(R"("extensionsRequired":["KHR_animation_pointer"],
        "nodes":[{},{"mesh":0}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0},"targets":[{},{"POSITION":0}]}]}],
        "animations":[{"samplers":[{"input":1,"output":0},{"input":1,"output":1}],"channels":[)" +
                                           channel("0", "/nodes/1/translation") + "," +
                                           channel("1", "/nodes/1/weights/1") + "," +
                                           channel("1", "/materials/0/alphaCutoff") + "]}]");

    const std::vector<AnimationChannel>& channels = scene.animations.at(0).channels;
    REQUIRE(channels.size() == 2);
    CHECK(index_of(channels[0].node) == 1);
    CHECK(channels[0].values == std::vector<float>{0, 0, 0, 1, 0, 0, 0, 1, 0});
    CHECK(channels[1].morph_target == 1);
    CHECK(channels[1].values == std::vector<float>{0, 1, 2});
    CHECK_THAT(file.context.warnings.at(0), mentions("is skipped"));
}

TEST_CASE("a glTF with variants or Basis images cooks its defaults", "[gltf]") {
    TriangleFile file;
    const SceneContent scene = file.import(R"("nodes":[{"mesh":0}],
        "extensions":{"KHR_materials_variants":{"variants":[{"name":"red"}]}},
        "images":[{"uri":"a.ktx2"},{"uri":"a.png"}],
        "textures":[{"source":1,"extensions":{"KHR_texture_basisu":{"source":0}}}],
        "materials":[{},{"emissiveTexture":{"index":0}}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":1,"extensions":{
            "KHR_materials_variants":{"mappings":[{"material":0,"variants":[0]}]}}}]}])");
    REQUIRE(scene.materials.size() == 1);
    CHECK(scene.materials[0].textures.at("emissive").file.written == "a.png");
    CHECK_THAT(file.context.warnings.at(0), mentions("variants are skipped"));
}

TEST_CASE("a custom glTF attribute becomes a channel, unless it is a matrix", "[gltf]") {
    TriangleFile file;
    file.accessor(R"("type":"MAT3","componentType":5126,"count":3)");
    const SceneContent scene =
        file.import_primitive(R"("attributes":{"POSITION":0,"_WIND":0,"_FRAME":1})");
    const VertexContent& vertices = scene.meshes.at(0).geometries.at(0).vertices;
    CHECK(vertices.get<glm::vec3>("_WIND")[1] == glm::vec3(1, 0, 0));
    CHECK(vertices.find("_FRAME") == nullptr);
}

TEST_CASE("GPU instances become child nodes that share a mesh", "[gltf]") {
    const auto triangles = triangles_of(TriangleFile().import(one_mesh + R"(,"nodes":[{"mesh":0,
        "scale":[2,2,2],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0}}}}])"));
    REQUIRE(triangles.size() == 3);
    CHECK(triangles[2] == Triangle{{{0, 2, 0}, {2, 2, 0}, {0, 4, 0}}});
}

TEST_CASE("glTF cameras, lights and extras reach their nodes", "[gltf]") {
    const SceneContent scene = GltfFile().import(R"(
        "cameras":[{"type":"perspective","perspective":{"yfov":0.5,"znear":1}}],
        "extensions":{"KHR_lights_punctual":{"lights":[{"type":"point","color":[1,0,0]}]}},
        "nodes":[{"camera":0,"extensions":{"KHR_lights_punctual":{"light":0}},
                  "extras":{"door":true,"loot":{"gold": 3}}}])");
    CHECK(scene.nodes.at(0).opaque_data == OpaqueData{{"camera.type", std::string("perspective")},
                                                      {"camera.yfov", 0.5},
                                                      {"camera.znear", 1.0},
                                                      {"light.type", std::string("point")},
                                                      {"light.color", std::vector{1.0, 0.0, 0.0}},
                                                      {"light.intensity", 1.0},
                                                      {"door", true},
                                                      {"loot", JsonText{R"({"gold":3})"}}});
}

TEST_CASE("a glTF material keeps its values, textures and extensions", "[gltf]") {
    const SceneContent scene = TriangleFile().import(R"("nodes":[{"mesh":0}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":1}]}],
        "images":[{"uri":"a%20b.png"},{"uri":"data:image/webp;base64,UklGRg=="}],
        "samplers":[{"wrapT":33071,"minFilter":9728}],
        "textures":[{"source":0,"sampler":0},{"source":0,"extensions":{"EXT_texture_webp":{"source":1}}}],
        "materials":[{},{"alphaMode":"MASK","doubleSided":true,
            "pbrMetallicRoughness":{"metallicFactor":0.5,"baseColorTexture":{"index":0,
                "extensions":{"KHR_texture_transform":{"scale":[2,3],"texCoord":1}}}},
            "extensions":{"KHR_materials_unlit":{},
                "KHR_materials_emissive_strength":{"emissiveStrength":4},
                "KHR_materials_sheen":{"sheenColorTexture":{"index":0}},
                "KHR_materials_clearcoat":{"clearcoatFactor":1,"clearcoatTexture":{"index":0},
                                           "clearcoatNormalTexture":{"index":1,"scale":2}}}}])");
    REQUIRE(scene.materials.size() == 1);
    const MaterialContent& material = scene.materials[0];
    CHECK(std::get<PbrMaterialContent>(material.shading) ==
          PbrMaterialContent{.metallic = 0.5, .emissive_strength = 4});
    CHECK((material.unlit && material.double_sided && material.alpha_mode == AlphaMode::mask));

    using namespace galley::format;
    CHECK(material.textures.at("base_color") ==
          TextureReference{.file = {.written = "a%20b.png", .syntax = PathSyntax::uri},
                           .uv_set = 1,
                           .sampler = {.wrap_v = Wrap::clamp,
                                       .min_filter = Filter::nearest,
                                       .mip_filter = MipFilter::none},
                           .transform = {.scale = {2, 3}}});
    CHECK(material.textures.at("sheen_color").usage == TextureUsage::color);
    CHECK(material.textures.at("clearcoat").usage == TextureUsage::data);
    CHECK(material.textures.at("clearcoat_normal").usage == TextureUsage::normal);
    CHECK(material.textures.at("clearcoat_normal").embedded->size() == 4);
    const auto field = [&](const std::string& name) {
        return material.opaque_data.at("extensions.KHR_materials_clearcoat." + name);
    };
    CHECK(field("clearcoatFactor") == OpaqueValue(1.0));
    CHECK(field("clearcoatNormalTexture") == OpaqueValue(std::string("clearcoat_normal")));
    CHECK(field("clearcoatNormalTexture.scale") == OpaqueValue(2.0));
}

TEST_CASE("a meshopt-compressed view is decoded and filtered", "[gltf]") {
    std::array<std::uint32_t, 9> filtered{};
    for (const std::size_t one : {3, 7}) filtered[one] = 0xff000002;  // 2 times 2 to the -1
    std::string encoded(meshopt_encodeVertexBufferBound(3, 12), '\0');
    encoded.resize(meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(encoded.data()),
                                              encoded.size(), filtered.data(), 3, 12));
    const auto import = [&](const std::string& count) {
        GltfFile file;
        file.view(encoded, R"(,"extensions":{"EXT_meshopt_compression":{"buffer":0,"byteStride":12,
            "mode":"ATTRIBUTES","filter":"EXPONENTIAL","count":)" +
                               count + R"(,"byteLength":)" + std::to_string(encoded.size()) + "}}");
        file.accessor(R"("bufferView":0,"type":"VEC3","componentType":5126,"count":3)");
        return file.import_primitive(positions);
    };
    CHECK(triangles_of(import("3")) == std::vector{unit_triangle});
    CHECK_THROWS_WITH(import("100000000"), mentions("`count`"));
}

TEST_CASE("a Draco-compressed primitive is decoded", "[gltf]") {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int id = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.SetAttributeValuesForFace(id, draco::FaceIndex(0), &unit_triangle[0], &unit_triangle[1],
                                      &unit_triangle[2]);
    draco::EncoderBuffer encoded;
    REQUIRE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());
    const std::string whole(encoded.data(), encoded.size());
    const auto import = [&](const std::string& data) {
        GltfFile file;
        file.view(data);
        file.accessor(R"("type":"VEC3","componentType":5126,"count":3)");
        return file.import_primitive(
            positions + R"(,"extensions":{"KHR_draco_mesh_compression":{"bufferView":0,)" +
            positions + "}}");
    };
    CHECK(area_vector(triangles_of(import(whole)).at(0)) == glm::vec3(0, 0, 0.5));
    CHECK_THROWS_WITH(import(whole.substr(0, whole.size() / 2)), mentions("damaged"));
    // Either method has a count at this byte.
    const std::string vast = "\xff\xff\xff\x7f";
    CHECK_THROWS_WITH(import(whole.substr(0, 12) + vast + whole.substr(13)),
                      mentions("1024 times"));
}

TEST_CASE("a glTF's buffer may be a file, which must be whole", "[gltf][B8]") {
    const std::string text =
        "\xef\xbb\xbf"
        R"({"asset":{"version":"2.0"},"nodes":[{"mesh":0}],
        "buffers":[{"uri":"a.bin","byteLength":36}],"bufferViews":[{"buffer":0,"byteLength":36}],
        "accessors":[{"bufferView":0,"type":"VEC3","componentType":5126,"count":3}],)" +
        one_mesh + "}";
    const std::string data = bytes_of({unit_triangle});
    MemoryContext context;
    CHECK_THROWS_WITH(context.import<GltfImporter>("a.gltf", text),
                      mentions("find the buffer `a.bin`"));

    context.add_file("a.bin", "");
    CHECK_THROWS_WITH(context.import<GltfImporter>("a.gltf", text), mentions("the file is empty"));
    context.add_file("a.bin", data.substr(0, 30));
    CHECK_THROWS_WITH(context.import<GltfImporter>("a.gltf", text), mentions("30 of 36 bytes"));
    // Past the size that is read in one piece.
    context.add_file("a.bin", data + std::string(std::size_t{9} << 20U, '\0'));
    CHECK(triangles_of(context.import<GltfImporter>("a.gltf", text)) == std::vector{unit_triangle});
}

TEST_CASE("a faulty glTF is refused with the place and the cause", "[gltf]") {
    TriangleFile file;
    file.values<uint8_t>("SCALAR", {0, 1, 3});
    file.accessor(R"("bufferView":0,"type":"VEC3","componentType":5126,"count":4)");
    file.accessor(R"("type":"VEC3","componentType":5126,"count":150000000)");
    CHECK_THROWS_WITH(file.import_primitive(positions + R"(,"indices":1)"),
                      mentions("meshes[0]: `indices` holds the index 3"));
    CHECK_THROWS_WITH(file.import_primitive(R"("attributes":{"POSITION":2})"),
                      mentions("accessors[2] has a count of 4"));
    CHECK_THROWS_WITH(file.import_primitive(R"("attributes":{"POSITION":3})"), mentions("`count`"));
    CHECK_THROWS_WITH(file.import_primitive(R"("attributes":{"POSITION":0,"NORMAL":1})"),
                      mentions("`NORMAL` has elements of 1 components"));
    CHECK_THROWS_WITH(file.import(R"("nodes":[{"children":[1]},{"children":[0]}])"),
                      mentions("its own ancestor"));
    CHECK_THROWS_WITH(file.import(R"("nodes":[{"children":[1,1]},{}])"), mentions("two parents"));
    CHECK_THROWS_WITH(file.import(R"("nodes":[{},{"scale":[1,"2",3]}])"),
                      mentions("nodes[1]: `scale` must be a number"));
    CHECK_THROWS_WITH(file.import(R"("extensionsRequired":["ACME_folded_space"])"),
                      mentions("ACME_folded_space"));

    const std::string whole = file.glb(one_mesh);
    for (std::size_t size = 0; size < whole.size(); ++size) {
        REQUIRE_THROWS_AS(file.context.import<GltfImporter>("a.glb", whole.substr(0, size)),
                          ContentError);
    }
}
