// Poses the rig in the middle of a stretch of time, and bounds how far each bone's cargo can get
// from there within the stretch. Where that margin sticks out of the box, the stretch is halved.
#include "processors/animation/clip_bounds.hpp"

#include <algorithm>
#include <bit>

namespace galley::pipeline::animation {

namespace {

/// How far a margin may stick out, as a part of the box's longest side.
constexpr float slack = 0.08F;

/// A bone in the middle of a stretch.
struct Swing {
    Affine absolute;
    /// The most that its transform lengthens a vector, all through the stretch.
    float stretch = 1;
    /// How far its origin strays.
    float shift = 0;
    /// How much farther a point strays for each unit that it lies from the origin.
    float sway = 0;
};

/// A curve that strays less than this is taken at its first value, with that as its margin.
constexpr float slight = 1e-5F;

Swing swing_of(const RigBone& bone, const Swing& parent, float begin, float end) {
    Parts parts{};
    std::array<float, 4> strays{};
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const Curve* curve = bone.curves[i];
        if (curve == nullptr) {
            parts[i] = value_of(*bone.rest, bone_properties[i]);
        } else if (curve->spread <= slight) {
            parts[i] = curve->values.front();
            strays[i] = curve->spread;
        } else {
            parts[i] = curve->at(begin + (end - begin) / 2);
            strays[i] = begin == end ? 0 : curve->farthest_from(parts[i], begin, end);
        }
    }
    auto& [offset, rotation, scale, shear] = parts;
    const auto [moved, rotated, scaled, sheared] = strays;
    // A turn moves a point of the unit ball by twice the sine of half its angle.
    const float turned = 2 * std::min(1.0F, rotated / length(rotation));
    rotation = unit_rotation(rotation);
    const float stretch = stretch_of(scale, shear);
    const float reshaped = scaled * (1 + length(shear) + sheared) + sheared * stretch;
    const float most_stretch = parent.stretch * (stretch + reshaped);
    const float sway = parent.sway * stretch + parent.stretch * (turned * stretch + reshaped);
    return {.absolute = parent.absolute * parts,
            .stretch = most_stretch,
            .shift = parent.shift + parent.sway * length(offset) + parent.stretch * moved,
            .sway = std::min(sway, 2 * most_stretch)};
}

/// Holds the cargo from `begin` until just before `end`. Adds where it is halfway to `seen`.
Box bound(std::span<const RigBone> rig, float begin, float end, Box& seen) {
    Box box;
    std::vector<Swing> swings(rig.size());
    for (std::size_t i = 0; i < rig.size(); ++i) {
        const RigBone& bone = rig[i];
        if (!bone.bears_vertices) continue;
        swings[i] = swing_of(bone,
                             bone.parent == format::no_index
                                 ? Swing{bone.base->absolute, bone.base->stretch}
                                 : swings[bone.parent],
                             begin, end);
        if (bone.cargo.box.empty()) continue;
        const Box posed = bone.cargo.box.transformed(swings[i].absolute);
        seen.add(posed);
        box.add(posed.grown(swings[i].shift + swings[i].sway * bone.cargo.radius));
    }
    return box;
}

class BoundsSearch {
public:
    BoundsSearch(std::span<const RigBone> rig, const Box& known) : rig_(rig), seen_(known) {
        std::size_t keys = 0;
        for (const RigBone& bone : rig) {
            for (const Curve* curve : bone.curves) {
                if (curve == nullptr) continue;
                keys += curve->times.size();
                add_jumps(*curve);
            }
        }
        std::ranges::sort(jumps_);
        jumps_.erase(std::ranges::unique(jumps_).begin(), jumps_.end());
        // Both follow the keys that a bone has, so the work grows no faster than the clip.
        first_depth_ = static_cast<unsigned>(std::bit_width(keys / rig.size() / 16));
        last_depth_ = static_cast<unsigned>(std::bit_width(16 * keys / rig.size() + 16));
    }

    Box run(float duration) {
        result_ = bound(rig_, duration, duration, seen_);
        search(0, duration, 0);
        return result_;
    }

private:
    void add_jumps(const Curve& curve) {
        for (std::size_t key = 1; key < curve.times.size(); ++key) {
            const bool sudden = curve.interpolation == Interpolation::step ||
                                curve.times[key] == curve.times[key - 1];
            if (sudden && square_distance(curve.values[key], curve.values[key - 1]) > 0) {
                jumps_.push_back(curve.times[key]);
            }
        }
    }

    /// From `begin` until just before `end`.
    void search(float begin, float end, unsigned depth) {
        if (depth >= first_depth_) {
            const Box box = bound(rig_, begin, end, seen_);
            if (depth == last_depth_ || seen_.grown(slack * seen_.extent()).holds(box)) {
                result_.add(box);
                return;
            }
        }
        // No halving shrinks a jump, so it has to fall between two stretches.
        const auto first = std::ranges::upper_bound(jumps_, begin);
        const auto last = std::lower_bound(first, jumps_.end(), end);
        const float middle = first != last ? first[(last - first) / 2] : begin + (end - begin) / 2;
        search(begin, middle, depth + 1);
        search(middle, end, depth + 1);
    }

    std::span<const RigBone> rig_;

    std::vector<float> jumps_;
    unsigned first_depth_ = 0;
    unsigned last_depth_ = 0;
    /// Where the cargo has been found.
    Box seen_;
    /// That, with the margins of the stretches that are settled.
    Box result_;
};

}  // namespace

Box glimpse_bounds(std::span<const RigBone> rig, float duration) {
    Box seen;
    for (const float time : {duration * 0.4F, duration * 0.8F}) bound(rig, time, time, seen);
    return seen;
}

Box bounds_through(std::span<const RigBone> rig, float duration, const Box& known) {
    return rig.empty() || known.empty() ? known : BoundsSearch(rig, known).run(duration);
}

}  // namespace galley::pipeline::animation
