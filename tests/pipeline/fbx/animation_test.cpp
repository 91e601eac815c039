#include "importers/fbx/euler.hpp"
#include "pipeline/fbx/fbx_text.hpp"
#include "pipeline/fbx/posed_scene.hpp"
#include "support/catch.hpp"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

#include <bit>
#include <cmath>

using namespace galley::pipeline;
using namespace galley::test;

namespace {

using Id = FbxText::Id;

// Values of `KeyAttrFlags`.
constexpr std::int32_t held = 0x2;
constexpr std::int32_t held_next = 0x102;
constexpr std::int32_t linear = 0x4;
constexpr std::int32_t automatic = 0x108;
constexpr std::int32_t automatic_clamped = 0x6108;
constexpr std::int32_t tcb = 0x208;
constexpr std::int32_t user = 0x408;
constexpr std::int32_t weighted = 0x3000408;

struct Key {
    double seconds = 0;
    double value = 0;
    std::int32_t flags = linear;
    std::array<float, 3> data{};
};

std::string ticks(double seconds) { return std::to_string(std::llround(seconds * fbx_second)); }

/// A triangle on the model `subject`, and one take with one layer.
struct AnimatedFile : FbxText {
    Id subject = add_model("subject");
    Id triangle = add_triangle(subject);
    Id take;
    Id layer;

    explicit AnimatedFile(double stop, double start = 0)
        : take(
              add("AnimationStack", "move", "",
                  fbx_property("LocalStart", ticks(start)) + fbx_property("LocalStop", ticks(stop)),
                  "", 0)),
          layer(add_layer("")) {}

    Id add_layer(const std::string& properties) {
        return add("AnimationLayer", "layer", "", properties, "", take);
    }

    void animate(Id object, const std::string& property, const std::string& component,
                 const std::vector<Key>& keys, const std::string& records = "") {
        std::array<std::string, 5> lists;
        for (const Key& key : keys) {
            const auto bits = std::bit_cast<std::array<std::int32_t, 3>>(key.data);
            const std::array<std::string, 5> items{
                ticks(key.seconds), fmt::format("{}", key.value), std::to_string(key.flags),
                fmt::format("{},{},{},0", bits[0], bits[1], bits[2]), "1"};
            for (std::size_t i = 0; i < lists.size(); ++i)
                lists[i] += (lists[i].empty() ? "" : ",") + items[i];
        }
        const Id node = add("AnimationCurveNode", "", "", "", "", object, property);
        connect(node, layer);
        add("AnimationCurve", "", "", "",
            fbx_array("KeyTime", lists[0]) + fbx_array("KeyValueFloat", lists[1]) +
                fbx_array("KeyAttrFlags", lists[2]) + fbx_array("KeyAttrDataFloat", lists[3]) +
                fbx_array("KeyAttrRefCount", lists[4]) + records,
            node, "d|" + component);
    }

    void slide(const std::vector<Key>& keys, const std::string& records = "") {
        animate(subject, "Lcl Translation", "X", keys, records);
    }

    /// Binds `vertices` of the triangle to `bone`.
    void bind(Id skin, Id bone, const std::string& vertices, const std::string& weights,
              const std::string& transform) {
        connect(bone, add("Deformer", "", "Cluster", "",
                          fbx_array("Indexes", vertices) + fbx_array("Weights", weights) +
                              fbx_array("Transform", transform),
                          skin));
    }
};

const std::string identity = "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1";

glm::dvec3 corner_at(const SceneContent& scene, float seconds, std::size_t corner = 0) {
    return posed_corners(at_time(scene, 0, seconds)).at(corner);
}

void check_x(const SceneContent& scene, float seconds, double x) {
    CAPTURE(seconds);
    check_near(corner_at(scene, seconds), {x, 0, 0}, 2e-4);
}

}  // namespace

TEST_CASE("a take at 12 frames a second lasts as long as it says and keeps its last key", "[A5]") {
    AnimatedFile file(5, 1);
    file.settings += fbx_property("TimeMode", "14") + fbx_property("CustomFrameRate", "12");
    std::vector<Key> keys;
    for (int frame = 0; frame <= 60; ++frame) keys.push_back({frame / 12.0, 1.0 * frame * frame});
    file.slide(keys);
    const ImportedFbx scene =
        import_fbx(file, GENERATE(FbxEncoding::text, FbxEncoding::big_endian));

    REQUIRE(scene.animations.size() == 1);
    CHECK(scene.animations[0].name == "move");
    CHECK(scene.animations[0].duration == 4);
    REQUIRE(scene.animations[0].channels.size() == 1);
    CHECK(scene.animations[0].channels[0].times.size() == 49);
    check_x(scene, 0, 144);
    check_x(scene, 4, 3600);
}

TEST_CASE("a take with no span lasts to its last key, and one with no curves is no clip") {
    AnimatedFile file(0);
    CHECK(import_fbx(file).animations.empty());
    file.slide({{0, 0}, {2.5, 1}});
    CHECK(import_fbx(file).animations.at(0).duration == 2.5);
}

TEST_CASE("constant keys jump at their time, or hold the next value") {
    AnimatedFile file(3);
    file.slide({{0, 1, held}, {1, 2, held}, {2, 3, held_next}, {3, 4}});
    const ImportedFbx scene = import_fbx(file);
    check_x(scene, 0.9999F, 1);
    check_x(scene, 1, 2);
    check_x(scene, 1.9999F, 2);
    check_x(scene, 2.0001F, 4);
}

TEST_CASE("keys on successive frames are joined directly, the short way round") {
    // 24 frames a second, and then 60, at which the same keys are hand-made ones.
    const auto [time_mode, is_baked] =
        GENERATE(table<std::string, bool>({{"11", true}, {"3", false}}));
    AnimatedFile file(2.0 / 24);
    file.settings += fbx_property("TimeMode", time_mode);
    file.animate(file.subject, "Lcl Rotation", "Z",
                 {{0, 150, automatic}, {1.0 / 24, 170, automatic}, {2.0 / 24, -170, automatic}});
    const ImportedFbx scene = import_fbx(file);
    CHECK((scene.animations.at(0).channels.at(0).times.size() == 3) == is_baked);
    CHECK((corner_at(scene, 1.5F / 24, 1).x < -0.9999) == is_baked);
}

TEST_CASE("a baked turn of over half a circle in a frame keeps its direction") {
    AnimatedFile file(1.0 / 30);
    file.animate(file.subject, "Lcl Rotation", "Z", {{0, 0}, {1.0 / 30, 240}});
    check_near(corner_at(import_fbx(file), 0.375F / 30, 1), {0, 1, 0}, 1e-3);
}

TEST_CASE("keys of one value hold it, unless their tangents lead away") {
    AnimatedFile file(1);
    file.slide({{0, 2}, {1, 2}});
    file.animate(file.subject, "Lcl Scaling", "Y", {{0, 1, user, {4, -4}}, {1, 1}});
    check_near(corner_at(import_fbx(file), 0.5F, 2), {2, 2, 0}, 1e-3);
}

TEST_CASE("a constraint that moves a model is skipped with a warning") {
    AnimatedFile file(1);
    file.add("Constraint", "rig", "Character", "", "Type: \"Character\"\n", 0);
    CHECK(import_fbx(file).warnings.empty());
    file.add("Constraint", "aim", "Aim", "", "Type: \"Aim\"\n", 0);
    CHECK_THAT(import_fbx(file).warnings.at(0), mentions("constraints are skipped"));
}

TEST_CASE("cubic keys follow their tangents") {
    const float long_then_short = std::bit_cast<float>(9000U | 1000U << 16U);
    // The curve runs through (0, 0), (1, 1) and (3, 2); each row has a point on its first segment.
    const auto [first, middle, seconds, value] =
        GENERATE_COPY(table<Key, std::int32_t, float, double>({
            {{0, 0, user}, user, 0.25F, 0.15625},
            {{0, 0, user, {2, -2}}, user, 0.5F, 1},
            {{0, 0, weighted, {0, 0, long_then_short}}, user, 0.8F, 0.5},
            {{0, 0, automatic}, automatic, 0.5F, 0.5 + (1 - 0.75) / 8},
            {{0, 0, automatic_clamped}, automatic_clamped, 0.5F, 0.5 - 2.0 / 3 / 8},
            {{0, 0, tcb, {0.5}}, tcb, 0.5F, 0.5 + (0.5 - 0.75) / 8},
        }));
    AnimatedFile file(3);
    file.slide({first, {1, 1, middle}, {3, 2, middle}});
    check_x(import_fbx(file, GENERATE(FbxEncoding::text, FbxEncoding::little_endian)), seconds,
            value);
}

TEST_CASE("a clamped automatic tangent does not overshoot a peak") {
    AnimatedFile file(2);
    file.slide({{0, 0, automatic_clamped}, {1, 4, automatic_clamped}, {2, 3, automatic_clamped}});
    CHECK(std::ranges::max(import_fbx(file).animations.at(0).channels.at(0).values) == 4);
}

TEST_CASE("curves go on before and after their keys as the file says") {
    const auto [type, count, early, late] = GENERATE(table<char, int, double, double>({
        {'C', -1, 0, 1},
        {'K', -1, -1.75, 2.25},
        {'R', -1, 0.25, 0.25},
        {'R', 1, 0, 1},
        {'M', -1, 0.25, 0.25},
        {'M', 1, 1, 0},
        {'A', -1, -1.75, 2.25},
        {'A', 1, -1, 2},
    }));
    AnimatedFile file(5);
    file.slide({{2, 0, user, {1, 1}}, {3, 1}},
               fmt::format("Pre-Extrapolation: {{ Type: {0} Repetition: {1} }}\n"
                           "Post-Extrapolation: {{ Type: {0} Repetition: {1} }}\n",
                           type, count));
    const ImportedFbx scene = import_fbx(file);
    CAPTURE(type, count);
    check_x(scene, 0.25, early);
    check_x(scene, 4.25, late);
}

TEST_CASE("endless repeats of a tiny curve are refused") {
    AnimatedFile file(1000);
    file.slide({{0, 0}, {1e-9, 1}}, "Post-Extrapolation: { Type: R }\n");
    CHECK_THROWS_WITH(import_fbx(file), mentions("keys for one node"));
}

TEST_CASE("four whole turns about a pivot between two keys stay on their circle") {
    AnimatedFile file(1);
    const Id wheel = file.add_model("wheel", fbx_property("RotationPivot", "1,0,0"));
    file.connect(file.triangle, wheel);
    file.animate(wheel, "Lcl Rotation", "Z", {{0, 0}, {1, 1440}});
    const ImportedFbx scene = import_fbx(file);
    for (int step = 0; step <= 37; ++step) {
        const double angle = glm::radians(1440.0 * step / 37);
        check_near(corner_at(scene, step / 37.0F, 3), {1 - std::cos(angle), -std::sin(angle), 0},
                   2e-4);
    }
}

TEST_CASE("a child that compensates for its parent's scale keeps its size while that is animated") {
    AnimatedFile file(1);
    file.connect(file.triangle, file.add_model("child",
                                               fbx_property("InheritType", "2") +
                                                   fbx_property("Lcl Translation", "1,0,0") +
                                                   fbx_property("Lcl Rotation", "0,0,30"),
                                               file.subject));
    file.animate(file.subject, "Lcl Scaling", "X", {{0, 1}, {1, 5}});
    check_near(corner_at(import_fbx(file), 0.3F, 4), {2.2 + std::sqrt(0.75), 0.5, 0}, 5e-4);
}

TEST_CASE("layers add, replace and mix by their weight") {
    const auto [properties, x] = GENERATE(table<std::string, double>({
        {fbx_property("Weight", "50"), 7},
        {fbx_property("BlendMode", "1"), 10},
        {fbx_property("BlendMode", "2") + fbx_property("Weight", "25"), 4},
        {fbx_property("Mute", "1"), 2},
    }));
    AnimatedFile file(1);
    file.slide({{0, 0}, {1, 4}});
    file.layer = file.add_layer(properties);
    file.slide({{0, 10}});
    check_x(import_fbx(file), 0.5, x);
}

TEST_CASE("an added layer turns after the one below and scales it, by an animated weight") {
    AnimatedFile file(1);
    file.animate(file.subject, "Lcl Rotation", "X", {{0, 90}});
    file.animate(file.subject, "Lcl Scaling", "X", {{0, 2}});
    file.layer = file.add_layer("");
    file.animate(file.subject, "Lcl Rotation", "Z", {{0, 120}});
    file.animate(file.subject, "Lcl Scaling", "X", {{0, 9}});
    file.animate(file.layer, "Weight", "Weight", {{0, 0}, {1, 100}});
    check_near(corner_at(import_fbx(file), 0.5, 1), {3, 0, 6 * std::sqrt(0.75)}, 1e-3);
}

TEST_CASE("Euler angles survive a trip through a quaternion in each order") {
    const auto order = static_cast<fbx::RotationOrder>(GENERATE(range(0, 6)));
    check_near(fbx::to_euler(fbx::from_euler({20, -50, 70}, order), order), {20, -50, 70});
    const glm::dquat locked = fbx::from_euler({90, 90, 90}, order);
    check_near(fbx::from_euler(fbx::to_euler(locked, order), order) * glm::dvec3(1, 2, 3),
               locked * glm::dvec3(1, 2, 3));
}

TEST_CASE("a skin saved away from its bind pose uses the file's matrices", "[A4]") {
    AnimatedFile file(1);
    const Id skin = file.add("Deformer", "", "Skin", "", "", file.triangle);
    const Id moved = file.add_model("moved", fbx_property("Lcl Translation", "0,5,0"));
    file.bind(skin, moved, "0,1", "1,0.25", "1,0,0,0,0,1,0,0,0,0,1,0,0,-2,0,1");
    file.bind(skin, file.add_model("still"), "1,99", "0.75,1", identity);
    file.animate(moved, "Lcl Translation", "Z", {{0, 0}, {1, 8}});
    file.slide({{0, 7}});
    const ImportedFbx scene = import_fbx(file);

    check_near(posed_corners(scene)[0], {0, 3, 0});
    check_near(corner_at(scene, 1, 1), {1, 0.75, 2});
    INFO("a vertex with no weight follows its own node");
    check_near(corner_at(scene, 1, 2), {7, 1, 0});
}

TEST_CASE("a skinned mesh faces out when its file or its binding is mirrored") {
    const bool left_handed = GENERATE(false, true);
    AnimatedFile file(1);
    if (left_handed) file.settings += fbx_property("CoordAxisSign", "-1");
    file.bind(
        file.add("Deformer", "", "Skin", "", "", file.triangle),
        file.add_model("bone", fbx_property("Lcl Translation", left_handed ? "-2,0,0" : "2,0,0")),
        "0,1,2", "1,1,1", left_handed ? identity : "-" + identity);
    CHECK(posed_corners(import_fbx(file)) ==
          std::vector<glm::dvec3>{{2, 0, 0}, {2, 1, 0}, {1, 0, 0}});
}

TEST_CASE("every one of six weights on a vertex is kept") {
    AnimatedFile file(1);
    const Id skin = file.add("Deformer", "", "Skin", "", "", file.triangle);
    for (int bone = 0; bone < 6; ++bone) {
        file.bind(
            skin,
            file.add_model("bone", fbx_property("Lcl Translation", fmt::format("{},0,0", bone))),
            "0", "1", identity);
    }
    check_near(posed_corners(import_fbx(file))[0], {2.5, 0, 0});
}

TEST_CASE("a blend shape passes through its in-between") {
    AnimatedFile file(1);
    const Id slider =
        file.add("Deformer", "face.smile", "BlendShapeChannel", fbx_property("DeformPercent", "15"),
                 fbx_array("FullWeights", "30,100"),
                 file.add("Deformer", "face", "BlendShape", "", "", file.triangle));
    file.add("Geometry", "grin", "Shape", "",
             fbx_array("Indexes", "2,0") + fbx_array("Vertices", "0,0,9,0,2,0"), slider);
    file.add("Geometry", "smile", "Shape", "",
             fbx_array("Indexes", "0") + fbx_array("Vertices", "7,0,0"), slider);
    file.animate(slider, "DeformPercent", "DeformPercent", {{0, 0}, {1, 100}});
    const ImportedFbx scene = import_fbx(file);

    CHECK(scene.meshes.at(0).morph_targets.at(1).name == "smile");
    check_near(posed_corners(scene)[0], {0, 1, 0});
    check_near(corner_at(scene, 0.3F), {0, 2, 0});
    check_near(corner_at(scene, 0.65F), {3.5, 1, 0});
    check_near(corner_at(scene, 1), {7, 0, 0});
}
