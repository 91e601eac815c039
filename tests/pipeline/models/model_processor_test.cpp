#include "cooked_model.hpp"
#include "measures.hpp"
#include "shapes.hpp"
#include "support/catch.hpp"

#include <glm/gtc/quaternion.hpp>

#include <bit>

using namespace galley::pipeline;
using namespace galley::test;
using galley::format::no_index;

namespace {

const glm::quat quarter_turn = glm::angleAxis(glm::radians(90.0F), glm::vec3(0, 1, 0));

std::vector<std::string> bone_names(const CookedModel& model) {
    std::vector<std::string> names;
    for (const galley::ModelBone& bone : model->bones()) names.emplace_back(bone.name);
    return names;
}

/// A hull with a mirrored twin, a turret on the hull, and a barrel on the turret.
SceneContent tank() {
    SceneContent scene;
    const auto add = [&](const char* name, MaterialId material, const Transform& transform,
                         std::optional<NodeId> parent) {
        MeshContent mesh = box({1, 2, 3});
        mesh.name = name;
        mesh.geometries[0].material = material;
        return add_mesh(scene, std::move(mesh), transform, parent);
    };
    const MaterialId green = add_material(scene, {0, 1, 0});
    const MaterialId grey = add_material(scene, glm::vec3(0.5F));
    const NodeId hull = add("hull", green, {.translation = {5, 0, 0}}, {});
    const NodeId turret =
        add("turret", green, {.translation = {0, 3, 0}, .rotation = quarter_turn}, hull);
    add("barrel", grey, {.translation = {0, 0, 4}, .scale = glm::vec3(0.5F)}, turret);
    add("twin", green, {.scale = {-1, 1, 1}}, {});
    return scene;
}

}  // namespace

TEST_CASE("nodes become bones with their names, parents and opaque data") {
    SceneContent scene = tank();
    scene[scene.add_node("銃口", NodeId{2})].opaque_data["speed"] = 900.0;
    const CookedModel model(std::move(scene));

    CHECK(bone_names(model) ==
          std::vector<std::string>{"hull", "turret", "barrel", "twin", "銃口"});
    CHECK(model->bones()[0].parent == no_index);
    CHECK(model->bones()[4].parent == 2);
    CHECK(model->bones()[4].mesh == no_index);
    REQUIRE(model->bones()[4].opaque_data.size() == 1);
    CHECK(model->bones()[4].opaque_data[0].numbers[0] == 900);
    CHECK(largest_miss(std::array{glm::vec3(10.5F, 4, -0.5F)}, model.world_corners()) < 1e-5);
}

TEST_CASE("an instanced mesh and equal materials are stored once, and what is unused is not") {
    SceneContent scene = scene_of(box());
    add_material(scene, {0, 0, 1});
    MeshContent& mesh = scene.meshes[0];
    mesh.geometries[0].material = add_material(scene, {1, 0, 0});
    mesh.geometries.push_back(mesh.geometries[0]);
    mesh.geometries[1].material = add_material(scene, {1, 0, 0});
    mesh.geometries.emplace_back();
    mesh.positions.emplace_back(1e6F);
    scene.add(terrain(4));
    for (int i = 0; i < 99; ++i) scene[scene.add_node("copy")].mesh = MeshId{0};

    const CookedModel model(std::move(scene));

    REQUIRE(model->meshes().size() == 1);
    CHECK(model->meshes()[0].parts.size() == 2);
    CHECK(model->meshes()[0].bounds.box.max == std::array{1.0F, 1.0F, 1.0F});
    CHECK(model->materials().size() == 1);
    CHECK(model->vertex_buffers().size() == 1);
    CHECK(model.world_corners().size() == 100 * 72);
}

TEST_CASE("indices are 16-bit up to 65,535 vertices, and none wraps or restarts", "[G1]") {
    const std::uint32_t count = GENERATE(65'535U, 65'536U, 70'000U);
    std::vector<glm::vec3> points(count);
    std::vector<std::uint32_t> indices;
    for (std::uint32_t i = 0; i < count; ++i) {
        points[i] = glm::vec3(i >> 1U, i & 1U, 0);
        if (i >= 2)
            indices.insert(indices.end(), {i - 2, i % 2 == 0 ? i : i - 1, i % 2 == 0 ? i - 1 : i});
    }
    const CookedModel model(scene_of(mesh_of(points, indices)));

    CHECK(model.part().vertex_count == count);
    CHECK(model.part().index_buffer->stride() == (count <= 65'535 ? 2 : 4));
    const std::vector<glm::vec3> corners = model.world_corners();
    CHECK(corners.size() == indices.size());
    CHECK(area_of(corners) == (count - 2) / 2.0);
}

TEST_CASE("scale, rotation and swap_winding apply to the whole model") {
    const CookedModel model(scene_of(box({1, 2, 3}), {.translation = {1, 0, 0}}),
                            {.scale = 2, .rotation = {90, 90, 0}, .swap_winding = true});
    const std::vector<glm::vec3> corners = model.world_corners();
    CHECK_THAT(volume_of(corners), WithinAbs(-48, 1e-3));
    CHECK(largest_miss(std::array{glm::vec3(4, -6, -4), glm::vec3(0, 0, -2)}, corners) < 1e-5);
    CHECK(model->bones()[0].transform.scale == std::array{1.0F, 1.0F, 1.0F});
    const auto local = model.corners(model.part(), "position");
    CHECK(glm::dot(glm::dvec3(model.corners(model.part(), "normal")[0]), area_vector(local, 0)) >
          0);
}

TEST_CASE("bounds hold every point, and a box fits closely") {
    const CookedModel model(tank());
    const galley::format::Bounds& bounds = model->bounds();
    glm::vec3 low(1e9F);
    glm::vec3 high(-1e9F);
    for (const glm::vec3& point : model.world_corners()) {
        low = glm::min(low, point);
        high = glm::max(high, point);
        REQUIRE(glm::distance(point, std::bit_cast<glm::vec3>(bounds.sphere.center)) <=
                bounds.sphere.radius);
    }
    CHECK(glm::distance(low, std::bit_cast<glm::vec3>(bounds.box.min)) < 1e-5);
    CHECK(glm::distance(high, std::bit_cast<glm::vec3>(bounds.box.max)) < 1e-5);
    CHECK_THAT(model->meshes()[0].bounds.sphere.radius, WithinRel(std::sqrt(14.0) / 2, 1e-5));
}

TEST_CASE("tangents come with a normal map, or by the setting") {
    const auto has_tangents = [](bool normal_map, Tangents setting) {
        SceneContent scene = scene_of(terrain(3));
        MaterialContent material;
        if (normal_map)
            material.textures["normal"] = {.embedded = std::make_shared<Bytes>(8, std::byte{1}),
                                           .usage = TextureUsage::normal};
        scene.meshes[0].geometries[0].material = scene.add(std::move(material));
        const CookedModel model(std::move(scene), {.tangents = setting});
        return !model.corners(model.part(), "tangent").empty();
    };
    CHECK(has_tangents(true, Tangents::automatic));
    CHECK_FALSE(has_tangents(false, Tangents::automatic));
    CHECK(has_tangents(false, Tangents::always));
    CHECK_FALSE(has_tangents(true, Tangents::never));
}

TEST_CASE("flatten bakes static nodes into one part for each material") {
    const std::vector<glm::vec3> before = CookedModel(tank()).world_corners();
    const CookedModel model(tank(), {.flatten = true});

    CHECK(model->bones().size() == 1);
    REQUIRE(model->meshes().size() == 1);
    CHECK(model->meshes()[0].parts.size() == 2);
    CHECK(largest_miss(model.world_corners(), before) < 0.001);
    CHECK_THAT(volume_of(model.world_corners()), WithinAbs(3 * 6 + 0.75, 0.01));
}

TEST_CASE("flatten leaves the nodes that are named or animated, and what hangs from them follows") {
    SceneContent scene = tank();
    ModelSettings settings{.flatten = true};
    const bool animated = GENERATE(false, true);
    if (animated) {
        scene.animations.push_back(
            {"rise", 1, {{.node = NodeId{1}, .times = {0, 1}, .values = {0, 3, 0, 0, 9, 0}}}});
    } else {
        settings.keep_nodes = {"turret"};
    }
    const CookedModel model(std::move(scene), settings);

    CHECK(bone_names(model) == std::vector<std::string>{"hull", "turret", "flattened"});
    CHECK(model->meshes()[model->bones()[1].mesh].parts.size() == 2);
    CHECK(model->meshes()[model->bones()[2].mesh].parts.size() == 1);
    CHECK(largest_miss(model.world_corners(), CookedModel(tank()).world_corners()) < 0.001);
    CHECK(model->animation().clips().size() == (animated ? 1 : 0));
}

TEST_CASE("flatten gives a mesh with no colours white, beside one that has them") {
    MeshContent red = box();
    set_channel(red, "color0", std::vector<glm::vec4>(8, {1, 0, 0, 1}));
    SceneContent scene = scene_of(box(), {.translation = {-5, 0, 0}});
    add_mesh(scene, red);
    add_mesh(scene, box(), {.translation = {5, 0, 0}});
    const CookedModel model(std::move(scene), {.flatten = true});

    const auto points = model.corners(model.part(), "position");
    const auto colors = model.corners(model.part(), "color0");
    REQUIRE(colors.size() == 108);
    for (std::size_t i = 0; i < colors.size(); ++i)
        CHECK(colors[i].y == (std::abs(points[i].x) < 2 ? 0 : 1));
}

TEST_CASE("flatten bakes the rigid instance of a mesh that another node skins") {
    MeshContent mesh = box();
    set_channel(mesh, "joints0", std::vector<glm::uvec4>(8, {1, 0, 0, 0}));
    set_channel(mesh, "weights0", std::vector<glm::vec4>(8, {1, 0, 0, 0}));
    SceneContent scene = scene_of(mesh);
    const NodeId skinned = scene.add_node("skinned");
    scene[skinned].mesh = MeshId{0};
    const SkinId skin = scene.add(SkinContent{{{scene.add_node("hip")}, {scene.add_node("knee")}}});
    scene[skinned].skin = skin;

    const CookedModel model(std::move(scene), {.flatten = true});

    CHECK(model.corners(model.part(0), "joints0").size() == 36);
    CHECK(model.corners(model.part(1), "joints0").empty());
}

TEST_CASE("flatten welds tiles that touch, and gives every piece a tangent if one has it") {
    MeshContent left = mesh_of({{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, {0, 1, 2, 0, 2, 3});
    SceneContent scene = scene_of(left, {.translation = {1, 0, 0}});
    set_channel(left, "tangent", std::vector<glm::vec4>(4, {1, 0, 0, 1}));
    add_mesh(scene, left);

    const CookedModel model(std::move(scene), {.flatten = true});

    CHECK(model.part().vertex_count == 6);
    for (const glm::vec4& tangent : model.corners(model.part(), "tangent"))
        CHECK(tangent == glm::vec4(1, 0, 0, 1));
}

TEST_CASE("a hierarchy of any depth cooks, and so does a skeleton alone") {
    SceneContent scene;
    std::optional<NodeId> parent;
    for (int i = 0; i < 100'000; ++i) parent = scene.add_node("link", parent);
    const CookedModel model(std::move(scene));
    CHECK(model->bones().back().parent == 99'998);
    CHECK(model->meshes().empty());
}

TEST_CASE("a faulty scene is refused with its cause") {
    const auto cook_after = [](const auto& spoil) {
        SceneContent scene = scene_of(terrain(3));
        spoil(scene, scene.meshes[0].geometries[0]);
        return CookedModel(std::move(scene)).warnings();
    };
    using Scene = SceneContent&;
    using Geometry = GeometryContent&;
    CHECK_THROWS_WITH(cook_after([](Scene, Geometry g) { g.indices[4] = 9; }),
                      mentions("index 9 is out of range"));
    CHECK_THROWS_WITH(cook_after([](Scene, Geometry g) { g.indices.pop_back(); }),
                      mentions("whole number"));
    CHECK_THROWS_WITH(cook_after([](Scene, Geometry g) { g.vertices.channels[1].data.clear(); }),
                      mentions("`uv0`"));
    CHECK_THROWS_WITH(cook_after([](Scene, Geometry g) { g.material = MaterialId{0}; }),
                      mentions("material"));
    CHECK_THROWS_WITH(cook_after([](Scene s, Geometry) { s.meshes[0].positions[2].y = NAN; }),
                      mentions("position 2 is not a finite"));
    CHECK_THROWS_WITH(cook_after([](Scene s, Geometry) { s.nodes[0].parent = NodeId{0}; }),
                      mentions("parent"));
    CHECK_THROWS_WITH(cook_after([](Scene s, Geometry) { s.nodes.clear(); }),
                      mentions("no meshes"));
    CHECK_THAT(cook_after([](Scene, Geometry g) {
                   g.vertices.get<glm::vec2>("uv0")[0].x = INFINITY;
               }).at(0),
               mentions("`uv0`"));
}
