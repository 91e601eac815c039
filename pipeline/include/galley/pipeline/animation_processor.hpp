// The steps that cook a model's skins, morph targets and clips. See docs/animation.md.
#pragma once

#include <galley/format/animation.hpp>
#include <galley/format/spatial.hpp>
#include <galley/pipeline/array.hpp>
#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/scene_content.hpp>
#include <galley/pipeline/settings.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace galley::pipeline {

/// A stretch of a take that becomes a clip.
struct ClipRange {
    std::string name;
    /// May be empty if there is only one.
    std::string take;
    /// Seconds from the take's start.
    float start = 0;
    /// The take's own end if none is given.
    std::optional<float> end;
};

struct AnimationSettings {
    /// They replace the takes that they are cut from.
    std::vector<ClipRange> clips;
    /// Model files whose takes are added, bound by bone name. Paths start at the model's folder.
    std::vector<std::string> clip_files;

    void declare(SettingList& list);
};

/// Follows `validate_scene`, and precedes whatever transforms, merges or welds.
///
/// Gathers and splits the clips. Leaves each skinned geometry one or two sets of joints and
/// weights, the largest first, in multiples of 1/255 or else of 1/65535 that sum to one, and takes
/// them from other meshes. Gives each geometry of a morphed mesh its final `morph_row`, which is
/// equal for vertices that morph alike, and takes that channel from other meshes.
void prepare_animation(SceneContent& scene, const AnimationSettings& settings,
                       BuildContext& context);

struct ModelMorphContent {
    std::vector<std::string> target_names;
    std::vector<float> position_steps;
    std::uint32_t delta_count = 0;
};

struct ModelClipContent {
    std::string name;
    float duration = 0;
    std::vector<std::byte> keys;
};

/// What `format::AnimationSection` is written from.
struct ModelAnimationContent {
    std::vector<std::vector<format::Joint>> skins;
    std::vector<ModelMorphContent> morphs;
    /// Those of each morph in turn, as they are stored.
    Bytes deltas;
    std::vector<format::Deformer> deformers;
    std::vector<float> rest_weights;
    std::vector<ModelClipContent> clips;
    /// Holds the whole model, skinned and morphed, at rest and through every clip. None if the
    /// content is empty or the model has no vertex.
    std::optional<format::BoundingBox> box;

    [[nodiscard]] bool empty() const noexcept { return deformers.empty() && clips.empty(); }
};

/// Cooks a prepared scene, whose node i becomes bone i with the very same transform. The order of
/// vertices and triangles does not matter.
ModelAnimationContent process_animation(const SceneContent& scene,
                                        const AnimationSettings& settings, BuildContext& context);

}  // namespace galley::pipeline
