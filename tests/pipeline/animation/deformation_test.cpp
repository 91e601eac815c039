#include "pipeline/animation/cooked_model.hpp"
#include "pipeline/animation/scenes.hpp"
#include "support/catch.hpp"

#include <galley/cooked_file.hpp>

#include <cmath>
#include <map>

using namespace galley;
using namespace galley::pipeline;
using namespace galley::test;

namespace {

const ModelMeshPart& part_of(const CookedModel& cooked) {
    return cooked.model().meshes()[0].parts[0];
}

/// The first vertex's weight for each joint, in stored units of which `whole` make 1.
std::map<std::uint32_t, long> stored_weights(const CookedModel& cooked, float whole) {
    std::map<std::uint32_t, long> found;
    for (std::size_t set = 0; set < 3; ++set) {
        const ChannelView joints = cooked.geometry().channel(part_of(cooked), channel::joints(set));
        const ChannelView weights =
            cooked.geometry().channel(part_of(cooked), channel::weights(set));
        for (std::size_t i = 0; i < 4 && !joints.empty(); ++i) {
            if (weights[0][i] > 0)
                found[joints.integers(0)[i]] += std::lround(weights[0][i] * whole);
        }
    }
    return found;
}

long total_of(const std::map<std::uint32_t, long>& weights) {
    long total = 0;
    for (const auto& [joint, weight] : weights) total += weight;
    return total;
}

glm::dvec3 first_vertex(const CookedModel& cooked, std::size_t node = 0) {
    return cooked.vertices(PoseBuffer(cooked.animation())).at(node).at(0);
}

/// The triangle's first two vertices rise by 2 and turn their normals towards X.
SceneContent morphed_triangle() {
    SceneContent scene = triangle_scene();
    const auto rows = scene.meshes[0].geometries[0].vertices.add<std::uint32_t>(channel::morph_row);
    std::ranges::copy(std::array{70U, 5U, 4'000'000'000U}, rows.begin());
    scene.meshes[0].morph_targets = {
        {"rise", 0.25F, {5, 70}, {{0, 0, 2}, {0, 0, 2}}, {{1, 0, -1}, {1, 0, -1}}},
        {"idle", 0, {5, 4'000'000'000U}, {{0, 0, 0}, {0, 0, 0}}}};
    return scene;
}

}  // namespace

TEST_CASE("stored weights sum to exactly one", "[A1]") {
    const auto uneven = stored_weights(CookedModel(skinned_triangle({0.5F, 0.3F})), 65535);
    CHECK(uneven == std::map<std::uint32_t, long>{{0, 40959}, {1, 24576}});

    const auto halves =
        stored_weights(CookedModel(skinned_triangle({127.0F / 255, 127.0F / 255})), 65535);
    CHECK(halves == std::map<std::uint32_t, long>{{0, 32768}, {1, 32767}});

    const CookedModel bytes(skinned_triangle({128.0F / 255, 127.0F / 255}));
    CHECK(bytes.geometry().channel(part_of(bytes), "weights0").format() ==
          format::VertexFormat::unorm8x4);
    CHECK(stored_weights(bytes, 255) == std::map<std::uint32_t, long>{{0, 128}, {1, 127}});

    CHECK(total_of(stored_weights(CookedModel(skinned_triangle(std::vector<float>(7, 1))),
                                  65535)) == 65535);
}

TEST_CASE("five weights are all kept, and of twelve the eight largest", "[A2]") {
    const auto five = stored_weights(CookedModel(skinned_triangle({1, 2, 3, 4, 5})), 15);
    CHECK(five == std::map<std::uint32_t, long>{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}});

    const CookedModel twelve(skinned_triangle({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}));
    CHECK(stored_weights(twelve, 68) ==
          std::map<std::uint32_t, long>{
              {4, 5}, {5, 6}, {6, 7}, {7, 8}, {8, 9}, {9, 10}, {10, 11}, {11, 12}});
    CHECK(total_of(stored_weights(twelve, 65535)) == 65535);
}

TEST_CASE("four influences take one set, however the source spreads them") {
    const CookedModel cooked(skinned_triangle({1, 0, NAN, -1, 0, 1, 0, 0, 1, 1}));
    CHECK(cooked.geometry().channel(part_of(cooked), "joints1").empty());
    CHECK(stored_weights(cooked, 4) ==
          std::map<std::uint32_t, long>{{0, 1}, {5, 1}, {8, 1}, {9, 1}});
}

TEST_CASE("a skin saved away from its bind pose uses the file's inverse bind matrices", "[A4]") {
    SceneContent scene = skinned_triangle({1});
    scene.nodes[0].transform.translation = {9, 9, 9};
    scene.nodes[1].transform.translation = {0, 3, 0};
    scene.skins[0].joints[0].inverse_bind[3] = {0, -1, 0, 1};
    const CookedModel cooked(scene);
    CHECK(first_vertex(cooked) == glm::dvec3(0, 2, 0));
    CHECK_THAT(cooked.model().bounds().box.min[1], WithinAbs(2, 0.01));
    CHECK_THAT(cooked.model().bounds().box.max[0], WithinAbs(1, 0.01));
}

TEST_CASE("a skin may have more joints than a byte counts") {
    std::vector<float> weights(300);
    weights.back() = 1;
    CHECK(first_vertex(CookedModel(skinned_triangle(weights))) == glm::dvec3(299, 0, 0));
}

TEST_CASE("a vertex with no weight follows each node that shows its mesh") {
    SceneContent scene = skinned_triangle({0, 1});
    scene.meshes[0].geometries[0].vertices.get<glm::vec4>("weights0")[0] = glm::vec4(0);
    scene.nodes[0].transform.translation.y = 5;
    NodeContent& twin = scene[scene.add_node("twin")];
    twin.mesh = MeshId{0};
    twin.skin = SkinId{0};
    MemoryContext context;
    const CookedModel cooked(scene, context);
    CHECK(first_vertex(cooked) == glm::dvec3(0, 5, 0));
    CHECK(first_vertex(cooked, 3) == glm::dvec3(0, 0, 0));
    CHECK(cooked.vertices(PoseBuffer(cooked.animation()))[0][1] == glm::dvec3(2, 0, 0));
    REQUIRE(context.warnings.size() == 1);
    CHECK_THAT(context.warnings[0], mentions("no bone weight"));
}

TEST_CASE("a joint that the skin lacks is refused, unless it has no weight") {
    SceneContent scene = skinned_triangle({1, 1});
    const auto joints = scene.meshes[0].geometries[0].vertices.get<glm::uvec4>("joints0");
    joints[2].w = 77;
    CHECK(first_vertex(CookedModel(scene)).x > 0.49);
    joints[2].y = 2;
    CHECK_THROWS_WITH(CookedModel(scene), mentions("joint 2 of a skin that has 2"));
}

TEST_CASE("a model that nothing animates has no joints, section or memory for it") {
    SceneContent scene = skinned_triangle({1});
    scene.nodes[0].skin.reset();
    const CookedModel cooked(scene);
    CHECK(cooked.geometry().channel(part_of(cooked), "joints0").empty());
    CHECK(CookedFile::open(cooked.bytes())->find_section(format::AnimationSection::tag).empty());
    CHECK(cooked.animation().memory_size() == 0);
}

TEST_CASE("morph targets keep their names and weights, and only the deltas that differ and move") {
    SceneContent scene = morphed_triangle();
    NodeContent& twin = scene[scene.add_node("twin")];
    twin.mesh = MeshId{0};
    twin.morph_weights = {1, 0};
    animate(scene, 1, AnimatedProperty::morph_weight, {0, 1}, {0, 3});
    const CookedModel cooked(scene);
    const ModelAnimation& animation = cooked.animation();
    REQUIRE(animation.morphs().size() == 1);
    CHECK(animation.morphs()[0].targets[1].name == "idle");
    CHECK(animation.deltas().size() == 2);
    CHECK_THAT(first_vertex(cooked).z, WithinAbs(0.5, 1e-4));
    CHECK_THAT(first_vertex(cooked, 1).z, WithinAbs(2, 1e-4));

    const PosedVertices posed = cooked.vertices(cooked.sample(0, 0.5F));
    CHECK_THAT(posed[0][0].z, WithinAbs(0.5, 1e-4));
    CHECK_THAT(posed[1][1].z, WithinAbs(3, 1e-3));
    CHECK(posed[1][2].z == 0);
    CHECK(cooked.model().bounds().box.max[2] >= 6);

    const DeformedVertex turned = animation.morph_vertex(
        *animation.find_deformer(1), animation.rest_weights(), 1, {.normal = {0, 0, 1}});
    CHECK(turned.normal == format::Vector3{1, 0, 0});
}

TEST_CASE("vertices weld if they morph alike, and only then") {
    const auto vertex_count = [](float second_rise) {
        SceneContent scene = triangle_scene();
        GeometryContent& geometry = scene.meshes[0].geometries[0];
        geometry.vertices.position_indices = {0, 1, 2, 0, 1, 2};
        geometry.indices = {0, 1, 2, 3, 4, 5};
        std::ranges::copy(geometry.indices,
                          geometry.vertices.add<std::uint32_t>(channel::morph_row).begin());
        scene.meshes[0].morph_targets = {{"rise", 0, {0, 3}, {{0, 0, 1}, {0, 0, second_rise}}}};
        MemoryContext context;
        Arena arena(default_allocator());
        format::ModelSection model;
        const Bytes bytes = cook_scene(scene, context);
        REQUIRE(CookedFile::open(bytes)->read_section(model, arena));
        return model.meshes[0].parts[0].vertex_count;
    };
    CHECK(vertex_count(1) == 3);
    CHECK(vertex_count(2) == 4);
}

TEST_CASE("a skinned normal stays square to its surface under uneven scale and a mirror") {
    const std::array<Matrix, 1> skinning{{{-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}};
    const std::array<std::uint32_t, 2> joints{0, 9};
    const DeformedVertex vertex =
        skin_vertex(skinning, joints, std::array{1.0F, 0.0F}, {{1, 0, 0}, {1, 1, 0}});
    CHECK(vertex.position == format::Vector3{-2, 0, 0});
    CHECK_THAT(vertex.normal[0], WithinAbs(-1 / std::sqrt(5), 1e-6));
    CHECK_THAT(vertex.normal[1], WithinAbs(2 / std::sqrt(5), 1e-6));
}
