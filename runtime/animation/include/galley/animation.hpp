// Posing a model. Only `ModelAnimation::read` allocates: the rest works in the caller's arrays, on
// any threads at once. Arrays that are too short are the caller's bug. See docs/animation.md.
#pragma once

#include <galley/allocator.hpp>
#include <galley/format/animation.hpp>
#include <galley/format/model.hpp>
#include <galley/result.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace galley {

/// Column by column, as GLSL's `mat4` and glm's. It multiplies column vectors.
using Matrix = std::array<float, 16>;

/// A view of the caller's arrays.
struct Pose {
    /// One for each bone, relative to its parent.
    std::span<format::Transform> bones;
    /// As many as `ModelAnimation::rest_weights`.
    std::span<float> morph_weights;
};

/// The keys of one property of one bone, or of one morph weight. Outside them the nearest holds.
struct Track {
    /// The bone; for `morph_weight`, the index among a pose's morph weights.
    std::uint32_t target = 0;
    format::TrackProperty property = format::TrackProperty::translation;
    format::Interpolation interpolation = format::Interpolation::linear;
    /// Seconds; at least one, never descending. Two keys at one time make a jump.
    std::span<const float> times;
    /// For each key 3 floats, 4 for a rotation or 1 for a weight. A cubic key has three such
    /// values, as in glTF: in-tangent (per second), value, out-tangent.
    const float* first_value = nullptr;

    [[nodiscard]] std::span<const float> values() const noexcept;
};

struct AnimationClip {
    std::string_view name;
    /// Seconds.
    float duration = 0;
    /// What has no track stays at rest.
    std::span<const Track> tracks;
    /// What the source keyed at its rest value, as `target * 8 + property`. It takes that value
    /// along when the clip plays on another model.
    std::span<const std::uint32_t> held;
};

/// How one target moves one vertex. As it lies in memory, this is two RGBA32F texels.
struct MorphDelta {
    format::Vector3 position{};
    /// A whole number below the count of its morph's targets.
    float target = 0;
    format::Vector3 normal{};
    /// 1 if this is the last delta of its vertex, else 0.
    float last = 0;
};

/// A vertex as skinning and morphing see it.
struct DeformedVertex {
    format::Vector3 position{};
    /// Comes back as a unit vector, unless it is zero.
    format::Vector3 normal{};
};

/// A model's bones, skins, morph targets and clips.
class ModelAnimation {
public:
    /// Of a model that has no `AnimationSection`. Points into `model`'s arrays.
    explicit ModelAnimation(const format::ModelSection& model = {}) noexcept
        : bones_(model.bones) {}

    /// Checks `section` against `model`, which is valid, and unpacks the decoded bytes of the
    /// section's two blocks, which it does not keep. Points into the arrays of both sections.
    /// Fails with `corrupt` or `out_of_memory`; whatever passes is safe to animate.
    static Result<ModelAnimation> read(const format::ModelSection& model,
                                       const format::AnimationSection& section,
                                       std::span<const std::byte> deltas,
                                       std::span<const std::byte> keys,
                                       Allocator& allocator) noexcept;

    [[nodiscard]] std::span<const format::Bone> bones() const noexcept { return bones_; }
    [[nodiscard]] std::span<const format::Skin> skins() const noexcept { return skins_; }
    [[nodiscard]] std::span<const format::Morph> morphs() const noexcept { return morphs_; }
    [[nodiscard]] std::span<const format::Deformer> deformers() const noexcept {
        return deformers_;
    }
    [[nodiscard]] std::span<const float> rest_weights() const noexcept { return rest_weights_; }
    /// Those of every morph.
    [[nodiscard]] std::span<const MorphDelta> deltas() const noexcept { return deltas_; }
    [[nodiscard]] std::span<const AnimationClip> clips() const noexcept { return clips_; }
    /// The joints of the largest skin. Every value of a `joints` vertex element is below this.
    [[nodiscard]] std::uint32_t joint_count() const noexcept { return joint_count_; }
    /// Bytes taken from the allocator.
    [[nodiscard]] std::size_t memory_size() const noexcept { return memory_.size(); }

    /// The first clip of that name, or null.
    [[nodiscard]] const AnimationClip* find_clip(std::string_view name) const noexcept;
    /// Null if the bone's mesh keeps its shape.
    [[nodiscard]] const format::Deformer* find_deformer(std::uint32_t bone) const noexcept;

    void rest_pose(Pose pose) const noexcept;
    /// Fills all of `pose` from one of `clips()`. `time` is clamped to the clip.
    void sample(const AnimationClip& clip, float time, Pose pose) const noexcept;

    /// The length of a binding for this model's clips.
    [[nodiscard]] std::size_t binding_size() const noexcept {
        return bones_.size() + rest_weights_.size();
    }
    /// Matches the bones and morph targets of `source` to this model's by name, so that its clips
    /// can play here. `binding` has `source.binding_size()` items. Returns how many bones match.
    std::size_t bind(const ModelAnimation& source, std::span<std::uint32_t> binding) const noexcept;
    /// As `sample`, for a clip of the `source` that `binding` was made for.
    void sample(const ModelAnimation& source, std::span<const std::uint32_t> binding,
                const AnimationClip& clip, float time, Pose pose) const noexcept;

    /// Each bone's transform into the model's space.
    void absolute_transforms(std::span<const format::Transform> pose,
                             std::span<Matrix> absolute) const noexcept;

    /// Morphs a vertex of the deformer's mesh. `row` is its `morph_row` element, and
    /// `morph_weights` are all of a pose's.
    [[nodiscard]] DeformedVertex morph_vertex(const format::Deformer& deformer,
                                              std::span<const float> morph_weights,
                                              std::uint32_t row,
                                              DeformedVertex vertex) const noexcept;

private:
    friend class AnimationReader;

    Memory memory_;
    std::span<const format::Bone> bones_;
    std::span<const format::Skin> skins_;
    std::span<const format::Morph> morphs_;
    std::span<const format::Deformer> deformers_;
    std::span<const float> rest_weights_;
    std::span<const MorphDelta> deltas_;
    std::span<const AnimationClip> clips_;
    /// Empty if there are no clips.
    std::span<const std::uint32_t> bones_by_name_;
    std::uint32_t joint_count_ = 0;
};

/// `from` at an `amount` of 0 and `to` at 1. `result` may be either of them.
void blend_poses(Pose from, Pose to, float amount, Pose result) noexcept;

/// For each joint, the matrix that takes a stored vertex into the model's space.
void skinning_matrices(const format::Skin& skin, std::span<const Matrix> absolute,
                       std::span<Matrix> skinning) noexcept;

/// Takes a vertex into the model's space by its four or eight influences. Joints beyond `skinning`
/// count for nothing.
[[nodiscard]] DeformedVertex skin_vertex(std::span<const Matrix> skinning,
                                         std::span<const std::uint32_t> joints,
                                         std::span<const float> weights,
                                         DeformedVertex vertex) noexcept;

}  // namespace galley
