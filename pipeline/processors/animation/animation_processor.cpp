#include <galley/pipeline/animation_processor.hpp>

#include "dom/for_each.hpp"
#include "processors/animation/clip_bounds.hpp"
#include "processors/animation/clip_encoder.hpp"
#include "processors/animation/clip_sources.hpp"
#include "processors/animation/error_budget.hpp"
#include "processors/animation/morph_targets.hpp"
#include "processors/animation/skin_weights.hpp"

#include <galley/pipeline/limits.hpp>

#include <glm/ext/matrix_float4x3.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace galley::pipeline {

namespace {

using namespace animation;
using format::no_index;

std::vector<format::Joint> joints_of(const SkinContent& skin) {
    std::vector<format::Joint> joints;
    joints.reserve(skin.joints.size());
    for (const BoneContent& joint : skin.joints) {
        joints.push_back({index_of(joint.node),
                          std::bit_cast<std::array<float, 12>>(glm::mat4x3(joint.inverse_bind))});
    }
    return joints;
}

/// Adds the skins and morphs that nodes use, in order of first use.
void add_deformers(const SceneContent& scene, ModelAnimationContent& content) {
    std::vector<std::uint32_t> skins(scene.skins.size(), no_index);
    std::vector<std::uint32_t> morphs(scene.meshes.size(), no_index);
    for (std::uint32_t bone = 0; bone < scene.nodes.size(); ++bone) {
        const NodeContent& node = scene.nodes[bone];
        if (!node.mesh) continue;
        const MeshContent& mesh = scene[*node.mesh];
        if (!node.skin && mesh.morph_targets.empty()) continue;
        format::Deformer& deformer = content.deformers.emplace_back(format::Deformer{
            .bone = bone, .first_weight = static_cast<std::uint32_t>(content.rest_weights.size())});
        if (node.skin) {
            std::uint32_t& skin = skins[index_of(*node.skin)];
            if (skin == no_index) {
                skin = static_cast<std::uint32_t>(content.skins.size());
                content.skins.push_back(joints_of(scene[*node.skin]));
            }
            deformer.skin = skin;
        }
        if (mesh.morph_targets.empty()) continue;
        std::uint32_t& morph = morphs[index_of(*node.mesh)];
        if (morph == no_index) {
            morph = static_cast<std::uint32_t>(content.morphs.size());
            content.morphs.push_back(store_morph(mesh, content.deltas));
        }
        deformer.morph = morph;
        if (content.rest_weights.size() + mesh.morph_targets.size() > limits::nodes) {
            throw ContentError("the model's nodes have more than 4 million morph weights in all");
        }
        for (std::size_t target = 0; target < mesh.morph_targets.size(); ++target) {
            content.rest_weights.push_back(rest_weight(scene, node, target));
        }
    }
}

std::vector<std::byte> compress(const SceneContent& scene, const ModelShape& shape,
                                std::span<const format::Deformer> deformers,
                                std::span<const Curve> curves, std::span<const RigBone> rig) {
    std::vector<FittedTrack> tracks = fit_clip(scene, shape, curves, rig);
    for (std::size_t i = 0; i < curves.size(); ++i) {
        const std::uint32_t bone = index_of(curves[i].node);
        tracks[i].target = bone;
        if (curves[i].property != TrackProperty::morph_weight) continue;
        const auto deformer =
            std::ranges::lower_bound(deformers, bone, {}, &format::Deformer::bone);
        tracks[i].target = deformer->first_weight + curves[i].morph_target;
    }
    return encode_clip(tracks, scene.nodes.size());
}

format::BoundingBox stored_box(const Box& box, float size) {
    const Lanes farthest = most(magnitude(box.min), magnitude(box.max));
    if (!std::isfinite(dot(farthest, farthest))) {
        throw ContentError("skins, morph targets or clips move the model too far to measure");
    }
    // Room for what compression and the runtime's rounding add.
    const Box padded = box.grown(size / 2000 + length(farthest) * 1e-5F);
    return {first3(padded.min), first3(padded.max)};
}

}  // namespace

void prepare_animation(SceneContent& scene, const AnimationSettings& settings,
                       BuildContext& context) {
    gather_clips(scene, settings, context);
    prepare_skins(scene, context);
    for (MeshContent& mesh : scene.meshes) number_morph_rows(mesh);
}

ModelAnimationContent process_animation(const SceneContent& scene,
                                        const AnimationSettings& /*settings*/,
                                        BuildContext& /*context*/) {
    ModelAnimationContent content;
    add_deformers(scene, content);
    content.clips.resize(scene.animations.size());
    if (content.empty()) return content;

    std::vector<std::size_t> key_counts(scene.animations.size());
    for (std::size_t i = 0; i < key_counts.size(); ++i) {
        for (const auto& keys : scene.animations[i].channels) key_counts[i] += keys.times.size();
    }
    const auto keys_of_clip = [&](std::size_t i) { return key_counts[i]; };
    const auto keys_of_job = [&](std::size_t job) { return key_counts[job / 2]; };
    std::vector<std::vector<Curve>> curves(scene.animations.size());
    for_each_batched(curves.size(), keys_of_clip,
                     [&](std::size_t i) { curves[i] = curves_of(scene.animations[i]); });
    const ModelShape shape = measure_shape(scene, curves);

    std::vector<Box> boxes(curves.size());
    for_each_batched(curves.size(), keys_of_clip, [&](std::size_t i) {
        boxes[i] = glimpse_bounds(rig_of(scene, shape, curves[i]), scene.animations[i].duration);
    });
    Box box = shape.rest_box;
    for (const Box& glimpse : boxes) box.add(glimpse);
    // Two jobs for each clip, so that even a lone one keeps two threads busy.
    for_each_batched(2 * curves.size(), keys_of_job, [&](std::size_t job) {
        const std::size_t i = job / 2;
        const AnimationContent& clip = scene.animations[i];
        const std::vector<RigBone> rig = rig_of(scene, shape, curves[i]);
        if (job % 2 == 0) {
            content.clips[i] = {clip.name, clip.duration,
                                compress(scene, shape, content.deformers, curves[i], rig)};
        } else {
            boxes[i] = bounds_through(rig, clip.duration, box);
        }
    });
    for (const Box& through_clip : boxes) box.add(through_clip);
    if (!box.empty()) content.box = stored_box(box, shape.size);
    return content;
}

}  // namespace galley::pipeline
