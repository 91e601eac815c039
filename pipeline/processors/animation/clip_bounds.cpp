// Poses the rig in the middle of a stretch of time, and bounds how far each bone's cargo can get
// from there within the stretch. The stretch whose margin sticks out farthest is halved, until none
// sticks out much or the work that the clip's length warrants is done.
#include "processors/animation/clip_bounds.hpp"

#include <algorithm>
#include <numeric>
#include <queue>
#include <tuple>
#include <utility>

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
    /// Its origin also stays within `tether` of this point, which says more when it swings widely.
    Lanes anchor{};
    float tether = 0;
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
    Swing swing{.absolute = parent.absolute * parts,
                .stretch = most_stretch,
                .shift = parent.shift + parent.sway * length(offset) + parent.stretch * moved,
                .sway = std::min(sway, 2 * most_stretch),
                .anchor = parent.anchor,
                .tether = parent.tether + parent.stretch * (length(offset) + moved)};
    if (4 * swing.shift <= swing.tether) {
        swing.anchor = swing.absolute.origin;
        swing.tether = swing.shift;
    }
    return swing;
}

Swing swing_of(const Base& base) {
    return {.absolute = base.absolute, .stretch = base.stretch, .anchor = base.absolute.origin};
}

/// Holds the cargo from `begin` until just before `end`. Adds where it is halfway to `seen`.
Box bound(std::span<const RigBone> rig, float begin, float end, Box& seen) {
    Box box;
    std::vector<Swing> swings(rig.size());
    for (std::size_t i = 0; i < rig.size(); ++i) {
        const RigBone& bone = rig[i];
        if (!bone.bears_vertices) continue;
        const Swing& swing = swings[i] = swing_of(
            bone, bone.parent == format::no_index ? swing_of(*bone.base) : swings[bone.parent],
            begin, end);
        if (bone.cargo.box.empty()) continue;
        const Box posed = bone.cargo.box.transformed(swing.absolute);
        seen.add(posed);
        box.add(posed.grown(swing.shift + swing.sway * bone.cargo.radius)
                    .within(swing.anchor, swing.tether + swing.stretch * bone.cargo.radius));
    }
    return box;
}

/// From `begin` until just before `end`.
struct Stretch {
    float begin = 0;
    float end = 0;
    Box box;
    /// How far `box` stuck out of what had been seen.
    float excess = 0;

    bool operator<(const Stretch& other) const {
        return std::tie(excess, begin, end) < std::tie(other.excess, other.begin, other.end);
    }
};

class BoundsSearch {
public:
    BoundsSearch(std::span<const RigBone> rig, const Box& known) : rig_(rig), seen_(known) {
        for (const RigBone& bone : rig) {
            for (const Curve* curve : bone.curves) {
                if (curve == nullptr) continue;
                key_count_ += curve->times.size();
                add_jumps(*curve);
            }
        }
        std::ranges::sort(jumps_);
        jumps_.erase(std::ranges::unique(jumps_).begin(), jumps_.end());
    }

    Box run(float duration) {
        result_ = bound(rig_, duration, duration, seen_);
        const std::size_t frames = key_count_ / rig_.size();
        const std::size_t pieces = frames / 32 + 1;
        float begin = 0;
        for (std::size_t piece = 1; piece <= pieces; ++piece) {
            const float end = duration * (static_cast<float>(piece) / static_cast<float>(pieces));
            look_at(std::exchange(begin, end), end);
        }
        std::size_t halvings = std::clamp<std::size_t>(8192 / rig_.size(), 3, 256) + frames / 48;
        while (!open_.empty()) {
            const Stretch stretch = open_.top();
            open_.pop();
            if (halvings == 0 || is_settled(stretch.box)) {
                result_.add(stretch.box);
            } else {
                --halvings;
                halve(stretch);
            }
        }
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

    [[nodiscard]] bool is_settled(const Box& box) const {
        return box.excess_over(seen_) <= slack * seen_.extent();
    }

    void look_at(float begin, float end) {
        const Box box = bound(rig_, begin, end, seen_);
        open_.push({begin, end, box, box.excess_over(seen_)});
    }

    void halve(const Stretch& stretch) {
        // No halving shrinks a jump, so it has to fall between two stretches.
        const auto first = std::ranges::upper_bound(jumps_, stretch.begin);
        const auto last = std::lower_bound(first, jumps_.end(), stretch.end);
        const float middle =
            first != last ? first[(last - first) / 2] : std::midpoint(stretch.begin, stretch.end);
        look_at(stretch.begin, middle);
        look_at(middle, stretch.end);
    }

    std::span<const RigBone> rig_;
    std::size_t key_count_ = 0;
    std::vector<float> jumps_;
    std::priority_queue<Stretch> open_;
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
