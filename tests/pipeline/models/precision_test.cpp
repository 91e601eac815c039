#include "cooked_model.hpp"
#include "measures.hpp"
#include "shapes.hpp"
#include "support/catch.hpp"

#include <glm/gtc/quaternion.hpp>

#include <random>

using namespace galley::pipeline;
using namespace galley::test;
using galley::format::VertexFormat;

namespace {

VertexFormat format_of(const CookedModel& model, std::string_view channel, std::size_t mesh = 0) {
    return model.geometry().channel(model.part(mesh), channel).format();
}

double degrees_between(const glm::vec3& a, const glm::vec3& b) {
    return glm::degrees(2 * std::asin(glm::distance(glm::normalize(a), glm::normalize(b)) / 2));
}

ModelSettings with_layout(std::vector<VertexAttribute> layout) {
    return {.vertex_layout = std::move(layout)};
}

MeshContent skinned_triangle(SceneContent& scene, std::uint32_t joint_count) {
    SkinContent skin;
    for (std::uint32_t i = 0; i < joint_count; ++i)
        skin.joints.push_back({scene.add_node("joint")});
    scene.add(std::move(skin));
    MeshContent mesh = mesh_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
    set_channel(mesh, "joints0", std::vector<glm::uvec4>(3, {0, 1, 2, joint_count - 1}));
    set_channel(mesh, "weights0", std::vector<glm::vec4>(3, {0.3F, 0.21F, 0.2F, 0.19F}));
    set_channel(mesh, "joints1", std::vector<glm::uvec4>(3, {3, 0, 0, 0}));
    set_channel(mesh, "weights1", std::vector<glm::vec4>(3, {0.1F, 0, 0, 0}));
    return mesh;
}

}  // namespace

TEST_CASE("positions, UVs and normals keep their precision at any size, place and tiling", "[G4]") {
    const auto [size, offset, repeats] = GENERATE(table<float, float, float>(
        {{1, 0, 1}, {0.01F, 0, 7}, {1, 50, 9}, {40, -7, 500}, {3000, 0, 1}}));
    MeshContent mesh = terrain(20);
    for (glm::vec3& position : mesh.positions) position = position * size + offset;
    const auto uvs = mesh.geometries[0].vertices.get<glm::vec2>("uv0");
    for (glm::vec2& uv : uvs) uv = uv * repeats - 30.0F;
    const auto normals = mesh.geometries[0].vertices.get<glm::vec3>(channel::normal);

    const CookedModel model(scene_of(mesh));

    const auto points = model.world_corners();
    const auto cooked_uvs = model.corners(model.part(), "uv0");
    const auto cooked_normals = model.corners(model.part(), channel::normal);
    REQUIRE(points.size() == mesh.geometries[0].indices.size());
    CHECK(largest_miss(points, mesh.positions) <= std::min(size / 16384.0, 0.001));
    for (std::size_t i = 0; i < points.size(); i += 5) {
        const std::size_t source = nearest(mesh.positions, points[i]);
        REQUIRE(glm::distance(glm::vec2(cooked_uvs[i]), uvs[source]) <= 1.0 / 8192);
        REQUIRE(degrees_between(cooked_normals[i], normals[source]) <= 0.5);
    }
}

TEST_CASE("an ordinary vertex takes 16 bytes, and quantize = false keeps every bit") {
    const MeshContent mesh = terrain(10);
    const CookedModel compact(scene_of(mesh));
    CHECK(format_of(compact, "position") == VertexFormat::unorm16x4);
    CHECK(format_of(compact, "normal") == VertexFormat::snorm8x4);
    CHECK(format_of(compact, "uv0") == VertexFormat::unorm16x2);

    const CookedModel exact(scene_of(mesh), {.quantize = false});
    CHECK(distinct(exact.world_corners()) == distinct(mesh.positions));
    CHECK(distinct(exact.corners(exact.part(), "normal")) ==
          distinct(mesh.geometries[0].vertices.get<glm::vec3>("normal")));
}

TEST_CASE("a node's scale tightens the precision of positions and normals") {
    const MeshContent mesh = terrain(10);
    const glm::vec3 scale(20, 900, 20);
    const CookedModel model(scene_of(mesh, {.scale = scale}));

    std::vector<glm::vec3> expected;
    for (const glm::vec3& position : mesh.positions) expected.push_back(position * scale);
    const auto points = model.world_corners();
    CHECK(largest_miss(points, expected) <= 0.001);
    const auto normals = model.corners(model.part(), "normal");
    for (std::size_t i = 0; i < points.size(); ++i) {
        const glm::vec3 source =
            mesh.geometries[0].vertices.get<glm::vec3>("normal")[nearest(expected, points[i])];
        REQUIRE(degrees_between(glm::vec3(normals[i]) / scale, source / scale) <= 0.5);
    }
}

TEST_CASE("a joint that scales unevenly widens the normals of its skin") {
    SceneContent scene;
    const NodeId node = add_mesh(scene, skinned_triangle(scene, 5));
    scene[node].skin = SkinId{0};
    CHECK(format_of(CookedModel(scene), "normal") == VertexFormat::snorm8x4);
    scene.nodes[2].transform.scale.y = 9;
    CHECK(format_of(CookedModel(scene), "normal") == VertexFormat::snorm16x4);
}

TEST_CASE("a centimetre of detail keeps its shape beside a kilometre of floor", "[G3]") {
    MeshContent detail = terrain(5);
    for (glm::vec3& position : detail.positions) position = position * 0.01F + glm::vec3(3, 1, 3);
    SceneContent scene = scene_of(detail);
    add_mesh(scene, box({1000, 0.5F, 1000}));

    const CookedModel model(std::move(scene));

    std::vector<glm::vec3> points = model.world_corners();
    points.resize(detail.geometries[0].indices.size());
    CHECK(largest_miss(points, detail.positions) <= 0.01 / 16384);
}

TEST_CASE("meshes of unlike size that share an edge decode it to the same points", "[G2]") {
    std::mt19937 random(2);
    std::uniform_real_distribution<float> coordinate(0, 0.3F);
    const auto any_point = [&] {
        return glm::vec3{coordinate(random), coordinate(random), coordinate(random)};
    };
    for (const float far : {2.0F, 9.1F, 60.0F, 5000.0F}) {
        const glm::vec3 a = any_point();
        const glm::vec3 b = any_point();
        const glm::vec3 own(-0.4F, 0.1F, 0.2F);
        SceneContent scene = scene_of(mesh_of({a, b, {far, 0.3F, 2.7F}}));
        add_mesh(scene, mesh_of({b, a, own}));

        const CookedModel model(std::move(scene));

        CHECK(distinct(model.world_corners()).size() == 4);
        CHECK(largest_miss(std::array{own}, model.world_corners()) <= 0.7 / 16384);
        CHECK(largest_miss(std::array{a, b}, model.world_corners()) <=
              std::min(far / 16384.0, 0.001));
        CHECK(format_of(model, "position", 1) == VertexFormat::unorm16x4);
    }
}

TEST_CASE("meshes meet without a crack where their floats differ in the last bit", "[G2]") {
    // Meetings are found in cells of 2^-15 here, and this lies on the wall between two.
    const float wall = 0.25F + 0x1p-12F + 0x1p-16F;
    SceneContent scene =
        scene_of(mesh_of({{std::nextafter(wall, 0.0F), 0, 0}, {9, 0, 0}, {0, 9, 0}}));
    add_mesh(scene, mesh_of({{std::nextafter(wall, 1.0F), 0, 0}, {0, -0.5F, 0}, {0.5F, -0.5F, 0}}));
    const CookedModel cooked(std::move(scene));
    CHECK(distinct(cooked.world_corners()).size() == 5);
}

TEST_CASE("a flattened detail keeps the precision of its own mesh", "[G3]") {
    const MeshContent detail = box({0.0101F, 0.0003F, 0.0077F});
    SceneContent scene = scene_of(detail);
    add_mesh(scene, box({20, 3, 20}));
    const CookedModel model(std::move(scene), {.flatten = true});
    CHECK(largest_miss(detail.positions, model.world_corners()) <= 0.0101 / 16384);
}

TEST_CASE("tiles that instance one mesh meet without a crack", "[G2]") {
    const float pitch = GENERATE(0.7F, 2.0F);
    const glm::vec3 size(pitch, 0.123F, 0.456F);
    SceneContent scene = scene_of(box(size));
    const NodeId second = scene.add_node("second");
    scene[second].mesh = MeshId{0};
    scene[second].transform.translation.x = pitch;

    const CookedModel model(std::move(scene));

    CHECK(distinct(model.world_corners()).size() == 12);
    CHECK((format_of(model, "position") == VertexFormat::unorm16x4) == (pitch == 2));
}

TEST_CASE("tiles meet without a crack in a scene that is kilometres wide", "[G2]") {
    SceneContent scene = scene_of(box({0.7F, 0.123F, 0.456F}));
    const NodeId second = scene.add_node("second");
    scene[second].mesh = MeshId{0};
    scene[second].transform.translation.x = 0.7F;
    add_mesh(scene, box(), {.translation = {3000, 0, 0}});
    const CookedModel cooked(std::move(scene));
    CHECK(distinct(cooked.world_corners()).size() == 12 + 8);
}

TEST_CASE("a detail that only comes near a larger mesh keeps its own precision", "[G3]") {
    // Twenty points a side crowd more into one cell of the search than it compares.
    const std::uint32_t side = GENERATE(2U, 20U);
    MeshContent detail = terrain(side);
    for (glm::vec3& position : detail.positions) position = position * 0.002F + 0.0003F;
    SceneContent scene = scene_of(detail);
    add_mesh(scene, box({20, 3, 20}));
    add_mesh(scene, box(), {.translation = {3000, 0, 0}});

    const CookedModel model(std::move(scene));

    CHECK(largest_miss(detail.positions, model.world_corners()) <= 0.002 / 16384);
    CHECK((format_of(model, "position") == VertexFormat::unorm16x4) == (side == 2));
}

TEST_CASE("meshes that meet under different rotations leave no gap", "[G2]") {
    const glm::vec3 a(0.1234F, 0.2345F, 0.3456F);
    const Transform turned{.rotation = glm::angleAxis(0.7F, glm::vec3(0, 1, 0))};
    SceneContent scene = scene_of(mesh_of({a, {9, 0, 0}, {0, 9, 0}}));
    add_mesh(scene, mesh_of({glm::inverse(turned.rotation) * a, {-5, 0, 0}, {0, -5, 0}}), turned);
    const std::vector<glm::vec3> points = CookedModel(std::move(scene)).world_corners();
    CHECK(largest_miss(std::array{a}, std::span(points).first(3)) < 1e-6);
    CHECK(largest_miss(std::array{a}, std::span(points).last(3)) < 1e-6);
}

TEST_CASE("colours stay exact in bytes, fine in the dark, and unclamped past one") {
    const auto [red, format] =
        GENERATE(table<float, VertexFormat>({{7 / 255.0F, VertexFormat::unorm8x4},
                                             {0.001F, VertexFormat::unorm16x4},
                                             {4.5F, VertexFormat::float32x4}}));
    MeshContent mesh = box();
    set_channel(mesh, "color0", std::vector<glm::vec4>(8, {red, 0, 1, 1}));
    const CookedModel model(scene_of(mesh));
    CHECK(format_of(model, "color0") == format);
    CHECK_THAT(model.corners(model.part(), "color0")[0].x, WithinAbs(red, 1e-5));
}

TEST_CASE("a fixed layout gives every part its formats and streams, with defaults") {
    SceneContent scene = scene_of(terrain(6));
    add_mesh(scene, box());
    const CookedModel model(std::move(scene), with_layout({{"position", VertexFormat::float32x3, 0},
                                                           {"uv0", VertexFormat::unorm16x2, 1},
                                                           {"tangent", VertexFormat::float16x4, 1},
                                                           {"color0", VertexFormat::unorm8x4, 1},
                                                           {"joints0", VertexFormat::uint8x4, 1}}));
    CHECK(model.warnings().empty());
    CHECK(model->vertex_buffers().size() == 2);
    CHECK(model.part(1).vertex_buffers.size() == 2);
    CHECK(model.part(0).uv_grid.step == 0);
    CHECK(distinct(model.corners(model.part(0), "position")) == distinct(terrain(6).positions));
    CHECK(model.corners(model.part(1), "normal").empty());
    CHECK(model.corners(model.part(1), "uv0").at(5) == glm::vec4(0));
    CHECK(model.corners(model.part(1), "color0").at(5) == glm::vec4(1));
    CHECK(model.corners(model.part(0), "tangent").at(0).x > 0.5F);
}

TEST_CASE("a fixed format that is too narrow is reported") {
    MeshContent mesh = terrain(6);
    for (glm::vec2& uv : mesh.geometries[0].vertices.get<glm::vec2>("uv0")) uv *= 300;
    const CookedModel model(scene_of(mesh, {.scale = glm::vec3(500)}),
                            with_layout({{"position", VertexFormat::unorm16x4},
                                         {"normal", VertexFormat::snorm8x4},
                                         {"uv0", VertexFormat::unorm16x2}}));
    REQUIRE(model.warnings().size() == 2);
    CHECK_THAT(model.warnings()[0], mentions("unorm16x4 is too narrow for `position`"));
    CHECK_THAT(model.warnings()[1], mentions("unorm16x2 is too narrow for `uv0`"));
    const auto points = model.corners(model.part(), "position");
    const auto uvs = model.corners(model.part(), "uv0");
    for (std::size_t i = 0; i < uvs.size(); ++i)
        REQUIRE_THAT(uvs[i].x, WithinAbs(points[i].x * 300, 0.02));
}

TEST_CASE("a fixed layout keeps a skin working, or refuses it") {
    const auto cook = [](std::uint32_t joint_count, std::vector<VertexAttribute> layout) {
        SceneContent scene;
        MeshContent mesh = skinned_triangle(scene, joint_count);
        const NodeId node = add_mesh(scene, std::move(mesh));
        scene[node].skin = SkinId{0};
        layout.push_back({"position", VertexFormat::float32x3});
        return CookedModel(std::move(scene), with_layout(std::move(layout)));
    };
    const std::vector<VertexAttribute> four{{"joints0", VertexFormat::uint8x4},
                                            {"weights0", VertexFormat::unorm8x4}};

    const CookedModel model = cook(5, four);
    const glm::vec4 weights = model.corners(model.part(), "weights0").at(0);
    CHECK_THAT(glm::dot(weights, glm::vec4(255)), WithinAbs(255, 1e-3));
    CHECK_THAT(weights.x, WithinAbs(1.0 / 3, 0.01));
    CHECK_THAT(model.warnings().at(0), mentions("weights0"));
    CHECK_THROWS_WITH(cook(300, four), mentions("`joints0` reaches 299"));
    CHECK_THROWS_WITH(cook(5, {}), mentions("needs `joints0`"));
}

TEST_CASE("a bad vertex_layout is named") {
    const auto parse = [](SettingValue::Table attribute) {
        MemoryContext context;
        context.setting_values["vertex_layout"] = {SettingValue::List{{std::move(attribute)}}};
        return context.settings<ModelSettings>().vertex_layout;
    };
    const auto text = [](const char* word) { return SettingValue{std::string(word)}; };
    CHECK(parse({{"format", text("float16x4")}, {"name", text("position")}}).at(0).format ==
          VertexFormat::float16x4);
    CHECK_THROWS_WITH(parse({{"format", text("flot32x3")}}), mentions("did you mean `float32x3`"));
    CHECK_THROWS_WITH(parse({{"format", text("float32x2")}, {"name", text("position")}}),
                      mentions("needs 3"));
    CHECK_THROWS_WITH(parse({{"format", text("float32x2")}, {"name", text("uv0")}}),
                      mentions("no `position`"));
    CHECK_THROWS_WITH(
        parse({{"format", text("float32x3")}, {"name", text("position")}, {"stream", {1.0}}}),
        mentions("stream 0 is empty"));
}
