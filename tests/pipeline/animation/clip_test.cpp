#include "importers/fbx/fbx_importer.hpp"
#include "importers/gltf/gltf_importer.hpp"
#include "pipeline/animation/cooked_model.hpp"
#include "pipeline/animation/scenes.hpp"
#include "support/catch.hpp"

#include <glm/geometric.hpp>

#include <cmath>
#include <numbers>
#include <random>

using namespace galley;
using namespace galley::pipeline;
using namespace galley::test;
using enum AnimatedProperty;

namespace {

constexpr double bound = 1.0 / 2000;

double x_at(const CookedModel& cooked, float time, std::size_t clip = 0) {
    return cooked.sample(clip, time).bones.at(0).translation[0];
}

/// The largest error at `times`, as a part of the model's size. Also checks the model's box.
double error_at(const SceneContent& scene, const CookedModel& cooked, std::size_t clip,
                const std::vector<float>& times) {
    double error = 0;
    double outside = 0;
    for (const float time : times) {
        const PosedVertices vertices = cooked.vertices(cooked.sample(clip, time));
        error = std::max(
            error,
            largest_distance(vertices, reference_pose(scene, &scene.animations[clip], time)));
        outside = std::max(outside, distance_outside(vertices, cooked.model()));
    }
    CHECK(outside == 0);
    return error / model_size(scene);
}

std::vector<float> moments(float duration, int steps) {
    std::vector<float> times(steps + 1);
    for (int i = 0; i <= steps; ++i)
        times[i] = duration * static_cast<float>(i) / static_cast<float>(steps);
    return times;
}

/// Linear keys that turn about Z through `degrees`.
void turn(SceneContent& scene, std::size_t node, std::vector<float> times,
          const std::vector<float>& degrees) {
    std::vector<float> values;
    for (const float angle : degrees) {
        const float half = angle * std::numbers::pi_v<float> / 360;
        values.insert(values.end(), {0, 0, std::sin(half), std::cos(half)});
    }
    animate(scene, node, rotation, std::move(times), std::move(values));
}

SettingValue range(const std::string& name, SettingValue::Table fields) {
    fields.emplace_back("name", SettingValue{name});
    return {std::move(fields)};
}

MemoryContext& with_clips(MemoryContext& context, SettingValue::List ranges) {
    context.setting_values["clips"] = {std::move(ranges)};
    return context;
}

/// Has one other model, "moves/walk.glb", which `clip_files` names.
struct ContextWithClipFile : MemoryContext {
    explicit ContextWithClipFile(SceneContent content) : scene(std::move(content)) {
        add_file("moves/walk.glb", "");
        setting_values["clip_files"] = {SettingValue::List{{std::string("moves/walk.glb")}}};
    }
    std::any import_content(std::string_view /*name*/) override { return scene; }

    SceneContent scene;
};

}  // namespace

TEST_CASE("step keys hold and cubic keys ease", "[A3]") {
    SceneContent stepped = triangle_scene();
    animate(stepped, 0, translation, {0, 1}, {0, 0, 0, 1, 0, 0}, Interpolation::step);
    const CookedModel step(stepped);
    CHECK(x_at(step, 0.25F) == 0);
    CHECK(x_at(step, std::nextafter(1.0F, 0.0F)) == 0);
    CHECK_THAT(x_at(step, 1), WithinAbs(1, bound));
    CHECK(step.animation().clips()[0].tracks[0].interpolation == format::Interpolation::step);

    SceneContent eased = triangle_scene();
    animate(eased, 0, translation, {0, 1}, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0},
            Interpolation::cubic);
    const CookedModel cubic(eased);
    CHECK_THAT(x_at(cubic, 0.25F), WithinAbs(0.15625, bound));
    CHECK(cubic.animation().clips()[0].tracks[0].interpolation == format::Interpolation::cubic);
    CHECK(cubic.animation().clips()[0].tracks[0].values().size() == 18);
}

TEST_CASE("a clip of 4 s keeps its length and its last key, from glTF and from FBX at 12 fps",
          "[A5]") {
    MemoryContext context;
    const std::array<float, 8> keys{0, 4, 0, 0, 0, 2, 0, 0};
    context.add_file("keys.bin", {reinterpret_cast<const char*>(keys.data()), sizeof keys});
    const SceneContent gltf = context.import<GltfImporter>("a.gltf", R"({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "Body"}],
        "buffers": [{"uri": "keys.bin", "byteLength": 32}],
        "bufferViews": [{"buffer": 0, "byteLength": 32}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
            {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}],
        "animations": [{"samplers": [{"input": 0, "output": 1}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]})");
    const SceneContent fbx = context.import<FbxImporter>("a.fbx", R"(; FBX 7.4.0 project file
FBXHeaderExtension:  {
    FBXVersion: 7400
}
GlobalSettings:  {
    Properties70:  {
        P: "TimeMode", "enum", "", "",14
        P: "CustomFrameRate", "double", "Number", "",12
    }
}
Objects:  {
    Model: 1, "Model::Body", "Null" {
    }
    AnimationStack: 2, "AnimStack::Take", "" {
        Properties70:  {
            P: "LocalStop", "KTime", "Time", "",184744632000
        }
    }
    AnimationLayer: 3, "AnimLayer::Base", "" {
    }
    AnimationCurveNode: 4, "AnimCurveNode::T", "" {
    }
    AnimationCurve: 5, "AnimCurve::", "" {
        KeyTime: *2 {
            a: 0,184744632000
        }
        KeyValueFloat: *2 {
            a: 0,200
        }
        KeyAttrFlags: *1 {
            a: 4
        }
        KeyAttrDataFloat: *4 {
            a: 0,0,0,0
        }
        KeyAttrRefCount: *1 {
            a: 2
        }
    }
}
Connections:  {
    C: "OO",1,0
    C: "OO",3,2
    C: "OO",4,3
    C: "OP",4,1, "Lcl Translation"
    C: "OP",5,4, "d|X"
}
)");
    for (const SceneContent& scene : {gltf, fbx}) {
        const CookedModel cooked(scene);
        REQUIRE(cooked.animation().clips().size() == 1);
        CHECK(cooked.animation().clips()[0].duration == 4);
        const std::uint32_t body = cooked.model().find_bone("Body").value();
        CHECK_THAT(cooked.sample(0, 4).bones[body].translation[0], WithinAbs(2, bound));
        CHECK_THAT(cooked.sample(0, 3).bones[body].translation[0], WithinAbs(1.5, bound));
    }
}

TEST_CASE("no vertex of a random character strays past the bound or leaves the model's box") {
    for (std::uint32_t seed = 1; seed <= 120; ++seed) {
        INFO("seed " << seed);
        const SceneContent scene = random_character(seed);
        const CookedModel cooked(scene);
        std::mt19937 random(seed);
        for (std::size_t clip = 0; clip < scene.animations.size(); ++clip) {
            std::vector<float> times = moments(scene.animations[clip].duration, 60);
            for (const AnimationChannel& keys : scene.animations[clip].channels) {
                times.push_back(keys.times[random() % keys.times.size()]);
            }
            CHECK(error_at(scene, cooked, clip, times) <= bound);
        }
    }
}

TEST_CASE("errors do not pile up along a chain of 500 bones") {
    SceneContent scene;
    const MeshId mesh = scene.add(triangle_mesh());
    for (std::size_t i = 0; i < 500; ++i) {
        const auto parent = i == 0 ? std::nullopt : std::optional(id_at<NodeId>(i - 1));
        NodeContent& node = scene[scene.add_node("link", parent)];
        node.transform.translation.x = 1;
        if (i % 499 == 0) node.mesh = mesh;
        // Each alone is too slight to matter, and all lean the same way.
        turn(scene, i, {0, 1, 2}, {0.0002F, i < 250 ? 0.0002F : 0.1F, 0.0002F});
    }
    CHECK(error_at(scene, CookedModel(scene), 0, moments(2, 40)) <= bound);
}

TEST_CASE("rotations go the source's way round, at an even speed") {
    const float degrees = GENERATE(160.0F, 179.99F, 200.0F);
    SceneContent scene = triangle_scene();
    turn(scene, 0, {0, 1, 2}, {0, degrees, 2 * degrees});
    CHECK(error_at(scene, CookedModel(scene), 0, moments(2, 50)) <= bound);
}

TEST_CASE("of several keys at one time, the last holds from then on") {
    SceneContent scene = triangle_scene();
    turn(scene, 0, {1, 1, 1, 1, 1}, {0, 175, 20, 195, 90});
    animate(scene, 0, translation, {1, 1, 1}, {1, 0, 0, 9, 0, 0, 2, 0, 0});
    scene.animations[0].duration = 2;
    CHECK(error_at(scene, CookedModel(scene), 0, {0, 0.999F, 1, 2}) <= bound);
}

TEST_CASE("a small model that travels for ten minutes keeps its precision") {
    SceneContent scene = triangle_scene();
    std::vector<float> times = moments(600, 18000);
    std::vector<float> values;
    for (const float time : times) values.insert(values.end(), {time, std::sin(5 * time), 0});
    std::vector<float> degrees(times.size());
    std::ranges::transform(times, degrees.begin(),
                           [](float time) { return 90 * std::sin(9 * time); });
    turn(scene, 0, times, degrees);
    animate(scene, 0, translation, std::move(times), std::move(values));
    CHECK(error_at(scene, CookedModel(scene), 0, moments(600, 1777)) <= bound);
}

TEST_CASE("keys and tracks that add nothing are dropped") {
    SceneContent scene = triangle_scene();
    const std::vector<float> times = moments(10, 300);
    std::vector<float> line, steady, resting;
    for (const float time : times) {
        line.insert(line.end(), {std::min(time, 5.0F), 0, 0});
        steady.insert(steady.end(), {0, 0.6F, 0, 0.8F});
        resting.insert(resting.end(), {1, 1, 1});
    }
    animate(scene, 0, translation, times, line);
    animate(scene, 0, rotation, times, steady);
    animate(scene, 0, scale, times, resting);
    const CookedModel cooked(scene);
    const AnimationClip& clip = cooked.animation().clips()[0];
    REQUIRE(clip.tracks.size() == 2);
    CHECK(std::vector(clip.tracks[0].times.begin(), clip.tracks[0].times.end()) ==
          std::vector<float>{0, 5, 10});
    CHECK(clip.tracks[1].times.size() == 1);
    CHECK(cooked.clip_bytes() < 50);
}

TEST_CASE("of two channels for one property, the last counts") {
    SceneContent scene = triangle_scene();
    animate(scene, 0, translation, {0}, {1, 0, 0});
    animate(scene, 0, translation, {0}, {2, 0, 0});
    CHECK_THAT(x_at(CookedModel(scene), 0), WithinAbs(2, bound));
}

TEST_CASE("time is clamped to the clip, and keys outside it have no say") {
    SceneContent scene = triangle_scene();
    animate(scene, 0, translation, {-1, 3}, {0, 0, 0, 4, 0, 0});
    scene.animations[0].duration = 2;
    const CookedModel cooked(scene);
    CHECK_THAT(x_at(cooked, -5), WithinAbs(1, bound));
    CHECK_THAT(x_at(cooked, NAN), WithinAbs(1, bound));
    CHECK_THAT(x_at(cooked, 99), WithinAbs(3, bound));
    CHECK(cooked.model().bounds().box.max[0] < 4.3);
}

TEST_CASE("the box holds a swing between two keys, and little more") {
    SceneContent scene = triangle_scene();
    turn(scene, 0, {0, 1}, {0, 170});
    const CookedModel cooked(scene);
    CHECK(error_at(scene, cooked, 0, moments(1, 200)) <= bound);
    const format::BoundingBox& box = cooked.model().bounds().box;
    CHECK(box.max[0] < 1.2);
    CHECK(box.max[2] < 0.2);
}

TEST_CASE("scale and rotation reach clips, skins and morph targets") {
    const SceneContent scene = random_character(7);
    MemoryContext context;
    context.setting_values["scale"] = {0.5};
    context.setting_values["rotation"] = {SettingValue::List{{0.0}, {0.0}, {90.0}}};
    const CookedModel cooked(scene, context);
    PosedVertices expected = reference_pose(scene, scene.animations.data(), 0.7F);
    for (auto& points : expected) {
        for (glm::dvec3& point : points) point = glm::dvec3(-point.y, point.x, point.z) / 2.0;
    }
    CHECK(largest_distance(cooked.vertices(cooked.sample(0, 0.7F)), expected) <=
          bound * model_size(scene) / 2);
}

TEST_CASE("a take is split into named clips that move as it does") {
    const SceneContent scene = random_character(GENERATE(1U, 2U, 3U, 4U));
    MemoryContext context;
    const SettingValue take{std::string("clip0")};
    const CookedModel cooked(
        scene,
        with_clips(context, {range("jump", {{"start", {0.31}}, {"end", {1.07}}, {"take", take}}),
                             range("land", {{"start", {12.0}}, {"fps", {24.0}}, {"take", take}})}));
    const auto clips = cooked.animation().clips();
    REQUIRE(clips.size() == 3);
    CHECK(cooked.animation().find_clip("jump") == clips.data());
    CHECK(cooked.animation().find_clip("clip0") == nullptr);
    CHECK(clips[2].name == "clip1");
    CHECK_THAT(clips[0].duration, WithinAbs(0.76, 1e-6));
    CHECK_THAT(clips[1].duration, WithinAbs(scene.animations[0].duration - 0.5, 1e-6));
    for (const float time : {0.0F, 0.013F, 0.4F, 0.755F}) {
        CHECK(largest_distance(cooked.vertices(cooked.sample(0, time)),
                               reference_pose(scene, scene.animations.data(), 0.31F + time)) <=
              bound * model_size(scene));
    }
}

TEST_CASE("a clip that cannot be cut is refused, with the cause") {
    const auto cut = [](SettingValue::List ranges) {
        MemoryContext context;
        return cook_scene(random_character(1), with_clips(context, std::move(ranges)));
    };
    const std::pair<std::string, SettingValue> take{"take", {std::string("clip0")}};
    CHECK_THROWS_WITH(cut({range("a", {})}), mentions("must name its `take`"));
    CHECK_THROWS_WITH(cut({range("a", {{"take", {std::string("Clip1")}}})}),
                      mentions("did you mean `clip1`"));
    CHECK_THROWS_WITH(cut({range("a", {take, {"end", {60.0}}})}), mentions("past the end"));
    CHECK_THROWS_WITH(cut({range("a", {{"start", {2.0}}, {"end", {1.0}}})}),
                      mentions("ends before it starts"));
    CHECK_THROWS_WITH(cut({range("a", {{"strat", {2.0}}})}), mentions("did you mean `start`"));
    CHECK_THROWS_WITH(cut({range("a", {take}), range("a", {take})}), mentions("two clips"));
    CHECK_THROWS_WITH(cut({range("", {take})}), mentions("`name`"));
}

TEST_CASE("clips from another file bind by bone name") {
    SceneContent moves;
    moves.add_node("Tail");
    moves.add_node("Body");
    animate(moves, 0, translation, {0, 1}, {0, 0, 0, 9, 9, 9});
    SECTION("and take the file's name") {
        animate(moves, 1, translation, {0, 2}, {0, 0, 0, 4, 0, 0});
        ContextWithClipFile context(moves);
        const CookedModel cooked(triangle_scene(), context);
        REQUIRE(cooked.animation().find_clip("walk") != nullptr);
        CHECK_THAT(x_at(cooked, 1.5F), WithinAbs(3, bound));
        REQUIRE(context.warnings.size() == 1);
        CHECK_THAT(context.warnings[0], mentions("`Tail`"));
    }
    SECTION("or are refused if no bone matches") {
        ContextWithClipFile context(moves);
        CHECK_THROWS_WITH(cook_scene(triangle_scene(), context), mentions("none that it has"));
    }
    SECTION("or if the file is missing") {
        MemoryContext context;
        context.setting_values["clip_files"] = {SettingValue::List{{std::string("run.fbx")}}};
        CHECK_THROWS_WITH(cook_scene(triangle_scene(), context),
                          mentions("`run.fbx`, which is not found"));
    }
}

TEST_CASE("keys too large to measure are refused") {
    SceneContent scene = triangle_scene();
    animate(scene, 0, scale, {0, 1}, {1, 1, 1, 3e38F, 1, 1});
    CHECK_THROWS_WITH(CookedModel(scene), mentions("larger than"));
}

TEST_CASE("a character with absurd numbers is refused or loads") {
    constexpr std::array absurd{0.0F, -0.0F, 1e-42F, 1e-25F, -1e-9F, 3e7F, -9e14F};
    std::size_t loaded = 0;
    for (std::uint32_t seed = 1; seed <= 200; ++seed) {
        INFO("seed " << seed);
        SceneContent scene = random_character(seed);
        std::mt19937 random(seed);
        const auto any_of = [&](auto& items) -> auto& { return items[random() % items.size()]; };
        for (int i = 0; i < 3 && !scene.animations[0].channels.empty(); ++i) {
            AnimationChannel& keys = any_of(scene.animations[0].channels);
            const float value = any_of(absurd);
            switch (random() % 7) {
                case 0: std::ranges::fill(keys.values, value); break;
                case 1: any_of(keys.values) = value; break;
                case 2:
                    for (float& time : keys.times) time *= std::abs(value);
                    scene.animations[0].duration = std::max(keys.times.back(), 2.0F);
                    break;
                case 3: any_of(scene.nodes).transform.scale *= value; break;
                case 4: any_of(scene.nodes).transform.rotation *= value; break;
                case 5: any_of(scene.skins[0].joints).inverse_bind *= value; break;
                default: any_of(scene.meshes[0].morph_targets[0].position_deltas) *= value;
            }
        }
        try {
            loaded += CookedModel(scene).animation().clips().size() == 2 ? 1 : 0;
        } catch (const ContentError& error) {
            CHECK_FALSE(std::string_view(error.what()).empty());
        }
    }
    CHECK(loaded > 150);
}
