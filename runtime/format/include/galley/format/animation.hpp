// A model's skins, morph targets and clips. See docs/animation.md.
#pragma once

#include <galley/format/block.hpp>
#include <galley/format/container.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace galley::format {

/// Moves a vertex by its bone's absolute transform times `inverse_bind`.
struct Joint {
    std::uint32_t bone = 0;
    /// Four columns of three rows; the last row is (0, 0, 0, 1).
    std::array<float, 12> inverse_bind{};

    void serialize(auto& archive) { archive(bone, inverse_bind); }
};

struct Skin {
    /// What the `joints` vertex elements index.
    std::span<const Joint> joints;

    void serialize(auto& archive) { archive(joints); }
};

inline constexpr std::uint32_t max_morph_targets = 32768;

struct MorphTarget {
    std::string_view name;
    /// What one unit of a stored position delta is, in the mesh's units.
    float position_step = 0;

    void serialize(auto& archive) { archive(name, position_step); }
};

/// A stored delta is eight little-endian 16-bit numbers: the position's x, y, z; the target; the
/// normal's x, y, z in units of `morph_normal_step`; and 1 if it is its vertex's last, else 0.
inline constexpr std::uint32_t stored_delta_size = 16;
inline constexpr float morph_normal_step = 1.0F / 2048;

/// The targets of one mesh. A vertex's `morph_row` element counts from `first_delta` to the first
/// of its deltas, which follow in the order of their targets. Row 0 moves nothing.
struct Morph {
    std::span<const MorphTarget> targets;
    std::uint32_t first_delta = 0;
    std::uint32_t delta_count = 0;

    void serialize(auto& archive) { archive(targets, first_delta, delta_count); }
};

/// How one bone's mesh changes shape: it is morphed first, then skinned.
struct Deformer {
    std::uint32_t bone = 0;
    /// Or `no_index`. With a skin, the mesh follows its joints and not its own bone.
    std::uint32_t skin = no_index;
    /// Or `no_index`.
    std::uint32_t morph = no_index;
    /// Where the weights of the morph's targets begin among a pose's morph weights.
    std::uint32_t first_weight = 0;

    void serialize(auto& archive) { archive(bone, skin, morph, first_weight); }
};

enum class TrackProperty : std::uint8_t { translation, rotation, scale, shear, morph_weight };

/// As in glTF. Linear rotations turn the short way, at an even speed.
enum class Interpolation : std::uint8_t { step, linear, cubic };

struct Clip {
    std::string_view name;
    /// Seconds.
    float duration = 0;
    /// How many of the section's key bytes are this clip's. They follow those of the clip before.
    std::uint32_t size = 0;

    void serialize(auto& archive) { archive(name, duration, size); }
};

/// Absent from a model that has no skin, morph target or clip.
struct AnimationSection {
    static constexpr Tag tag = make_tag("ANIM");
    std::span<const Skin> skins;
    /// In the order of their deltas.
    std::span<const Morph> morphs;
    /// In the order of their bones, and of their weights.
    std::span<const Deformer> deformers;
    /// The morph weights of the pose at rest.
    std::span<const float> rest_weights;
    /// In the source's order.
    std::span<const Clip> clips;
    /// Elements of `stored_delta_size` bytes.
    Block deltas;
    /// The clips' bit streams.
    Block keys;

    void serialize(auto& archive) {
        archive(skins, morphs, deformers, rest_weights, clips, deltas, keys);
    }
};

}  // namespace galley::format
