#include "pipeline/animation/cooked_model.hpp"
#include "pipeline/animation/scenes.hpp"
#include "support/catch.hpp"

#include <galley/pipeline/model_processor.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <new>

using namespace galley;
using namespace galley::pipeline;
using namespace galley::test;
using enum AnimatedProperty;

namespace {

thread_local std::size_t allocations = 0;

/// A character's section and blocks, to damage and then read.
struct Sections {
    explicit Sections(const SceneContent& scene) : cooked(scene) {
        MemoryContext context;
        const ModelAnimationContent content = context.process<ModelProcessor>(scene).animation;
        const ModelAnimation& read = cooked.animation();
        joints = content.skins.at(0);
        morph = read.morphs()[0];
        deformers = content.deformers;
        weights = content.rest_weights;
        deltas.assign(content.deltas.begin(), content.deltas.end());
        keys = content.clips.at(0).keys;
        duration = content.clips[0].duration;
        buffer.joint_count = read.joint_count();
    }

    /// Reads them, and plays whatever passes.
    bool play() const {
        const format::Skin skin{joints};
        const format::Clip clip{"", duration, static_cast<std::uint32_t>(keys.size())};
        const auto animation =
            ModelAnimation::read({.bones = cooked.model().bones(), .vertex_buffers = {&buffer, 1}},
                                 {{&skin, 1}, {&morph, 1}, deformers, weights, {&clip, 1}}, deltas,
                                 keys, default_allocator());
        if (!animation) return false;
        PoseBuffer pose(*animation);
        for (const Track& track : animation->clips()[0].tracks) {
            const bool is_weight = track.property == format::TrackProperty::morph_weight;
            if (track.target >= (is_weight ? pose.weights.size() : pose.bones.size()) ||
                !std::ranges::is_sorted(track.times) ||
                !std::ranges::all_of(track.values(),
                                     [](float value) { return std::isfinite(value); })) {
                FAIL("an unsafe track passed");
            }
        }
        for (const float time : {0.0F, 0.77F, 9.0F})
            animation->sample(animation->clips()[0], time, pose.view());
        return true;
    }

    CookedModel cooked;
    format::VertexBuffer buffer;
    std::vector<format::Joint> joints;
    format::Morph morph;
    std::vector<format::Deformer> deformers;
    std::vector<float> weights;
    std::vector<std::byte> deltas;
    std::vector<std::byte> keys;
    float duration = 0;
};

void add_targets(SceneContent& scene, const std::vector<std::string>& names) {
    for (const std::string& name : names) scene.meshes[0].morph_targets.push_back({name});
}

}  // namespace

void* operator new(std::size_t size) {
    ++allocations;
    if (void* memory = std::malloc(size + 1)) return memory;
    throw std::bad_alloc();
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++allocations;
    return std::malloc(size + 1);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

TEST_CASE("blending mixes every part of two poses, and turns the short way") {
    std::array<format::Transform, 1> from{};
    std::array<format::Transform, 1> to{{{.translation = {4, 0, 0},
                                          .rotation = {0, 0, -std::sin(1.2F), -std::cos(1.2F)},
                                          .scale = {5, 1, 1},
                                          .shear = {0, 0, 8}}}};
    std::array from_weights{1.0F};
    std::array to_weights{0.0F};
    blend_poses({from, from_weights}, {to, to_weights}, 0.25F, {from, from_weights});
    CHECK(from[0].translation == format::Vector3{1, 0, 0});
    CHECK(from[0].scale == format::Vector3{2, 1, 1});
    CHECK(from[0].shear == format::Vector3{0, 0, 2});
    CHECK_THAT(from[0].rotation[2], WithinAbs(std::sin(0.3), 1e-6));
    CHECK_THAT(from[0].rotation[3], WithinAbs(std::cos(0.3), 1e-6));
    CHECK(from_weights[0] == 0.75);
}

TEST_CASE("a clip plays on another model's bones and morph targets by name") {
    SceneContent mover = triangle_scene();
    add_targets(mover, {"blink", "smile"});
    for (const char* name : {"finger", "finger", "tail"}) mover.add_node(name);
    mover.nodes[2].transform.scale = {3, 3, 3};
    animate(mover, 0, morph_weight, {0, 1}, {0, 1}).morph_target = 1;
    animate(mover, 2, translation, {0, 1}, {0, 0, 0, 2, 0, 0});
    animate(mover, 2, scale, {0, 1}, {3, 3, 3, 3, 3, 3});
    animate(mover, 3, translation, {0, 1}, {0, 0, 0, 7, 7, 7});

    SceneContent other;
    for (const char* name : {"hat", "finger", "finger", "Body"}) {
        other[other.add_node(name)].transform.translation.y = 1;
    }
    other.nodes[3].mesh = other.add(triangle_mesh());
    add_targets(other, {"smile", "frown"});

    const CookedModel source(mover);
    const CookedModel target(other);
    std::vector<std::uint32_t> binding(source.animation().binding_size());
    CHECK(target.animation().bind(source.animation(), binding) == 3);
    PoseBuffer pose(target.animation());
    target.animation().sample(source.animation(), binding, source.animation().clips()[0], 0.5F,
                              pose.view());
    CHECK(pose.bones[0].translation == format::Vector3{0, 1, 0});
    CHECK(pose.bones[1].translation == format::Vector3{0, 1, 0});
    CHECK_THAT(pose.bones[2].translation[0], WithinAbs(1, 1e-3));
    CHECK(pose.bones[2].scale == format::Vector3{3, 3, 3});
    CHECK(pose.weights == std::vector<float>{0.5, 0});
}

TEST_CASE("a frame allocates nothing") {
    const std::size_t at_start = allocations;
    const CookedModel cooked(random_character(3));
    const ModelAnimation& animation = cooked.animation();
    PoseBuffer first(animation);
    PoseBuffer second(animation);
    std::vector<std::uint32_t> binding(animation.binding_size());
    std::vector<Matrix> absolute(first.bones.size());
    std::vector<Matrix> skinning(animation.joint_count());

    const std::size_t before = allocations;
    animation.sample(animation.clips()[0], 0.5F, first.view());
    animation.bind(animation, binding);
    animation.sample(animation, binding, animation.clips()[1], 0.5F, second.view());
    blend_poses(first.view(), second.view(), 0.5F, first.view());
    animation.absolute_transforms(first.bones, absolute);
    skinning_matrices(animation.skins()[0], absolute, skinning);
    const std::size_t after = allocations;
    CHECK(before > at_start);
    CHECK(after == before);
}

TEST_CASE("a section that does not fit its model is refused") {
    Sections sections(random_character(5));
    REQUIRE(sections.play());
    const auto bone_count = static_cast<std::uint32_t>(sections.cooked.model().bones().size());
    SECTION("a joint with no bone") { sections.joints[1].bone = bone_count; }
    SECTION("an inverse bind matrix that is no number") {
        sections.joints[0].inverse_bind[5] = NAN;
    }
    SECTION("vertices with more joints than any skin") { ++sections.buffer.joint_count; }
    SECTION("a deformer with no bone") { sections.deformers[0].bone = bone_count; }
    SECTION("a deformer with no skin") { sections.deformers[0].skin = 1; }
    SECTION("a deformer with no morph") { sections.deformers[0].morph = 1; }
    SECTION("weights past the pose's") { sections.deformers[0].first_weight = 1; }
    SECTION("too few weights") { sections.weights.pop_back(); }
    SECTION("too few deltas") { ++sections.morph.delta_count; }
    SECTION("a delta with no target") { sections.deltas[16 + 6] = std::byte{2}; }
    SECTION("a vertex whose deltas never end") { sections.deltas.end()[-2] = std::byte{0}; }
    SECTION("a clip of no length") { sections.duration = NAN; }
    CHECK_FALSE(sections.play());
}

TEST_CASE("a clip that is cut short is refused, and one with a wrong bit is refused or safe") {
    Sections sections(random_character(5));
    const std::vector<std::byte> whole = sections.keys;
    std::size_t passed = 0;
    for (auto end = whole.begin(); end != whole.end(); ++end) {
        sections.keys = std::vector(whole.begin(), end);
        passed += sections.play() ? 1 : 0;
    }
    CHECK(passed == 0);
    for (std::size_t bit = 0; bit < 8 * whole.size(); ++bit) {
        sections.keys = whole;
        sections.keys[bit / 8] ^= std::byte{1} << (bit % 8);
        passed += sections.play() ? 1 : 0;
    }
    CHECK(passed > 0);
    CHECK(passed < 8 * whole.size());
}
