// Poses the rig in the middle of a stretch of time, and bounds how far each bone's cargo can get
// from there within the stretch. Where that margin sticks out of the box, the stretch is halved.
#include "processors/animation/clip_bounds.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <bit>

namespace galley::pipeline::animation {

namespace {

/// How far a margin may stick out, as a part of the box's longest side.
constexpr float slack = 0.05F;

/// A bone in the middle of a stretch.
struct Swing {
    Affine absolute{1};
    /// The most that its transform lengthens a vector, all through the stretch.
    float stretch = 1;
    /// How far its origin strays.
    float shift = 0;
    /// How much farther a point strays for each unit that it lies from the origin.
    float sway = 0;
};

class BoundsSearch {
public:
    BoundsSearch(std::span<const RigBone> rig, const Box& rest_box)
        : rig_(rig), swings_(rig.size()), seen_(rest_box), result_(rest_box) {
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
        search(duration, duration, last_depth_);
        search(0, duration, 0);
        return result_;
    }

private:
    void add_jumps(const Curve& curve) {
        for (std::size_t key = 1; key < curve.times.size(); ++key) {
            const bool sudden = curve.interpolation == Interpolation::step ||
                                curve.times[key] == curve.times[key - 1];
            if (sudden && curve.values[key] != curve.values[key - 1]) {
                jumps_.push_back(curve.times[key]);
            }
        }
    }

    /// From `begin` until just before `end`.
    void search(float begin, float end, unsigned depth) {
        if (depth >= first_depth_) {
            const Box box = bound(begin, end);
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

    Box bound(float begin, float end) {
        Box box;
        for (std::size_t i = 0; i < rig_.size(); ++i) {
            const RigBone& bone = rig_[i];
            swings_[i] = swing(
                bone, bone.parent == format::no_index ? Swing{} : swings_[bone.parent], begin, end);
            if (bone.cargo.box.empty()) continue;
            const Box posed = bone.cargo.box.transformed(swings_[i].absolute);
            seen_.add(posed);
            box.add(posed.grown(swings_[i].shift + swings_[i].sway * bone.cargo.radius));
        }
        return box;
    }

    static Swing swing(const RigBone& bone, const Swing& parent, float begin, float end) {
        Transform local = *bone.rest;
        std::array<float, 4> strays{};
        for (const Curve* curve : bone.curves) {
            if (curve == nullptr) continue;
            const Value value = curve->at(begin + (end - begin) / 2);
            float& stray = strays[static_cast<std::size_t>(curve->property)];
            stray = curve->times.size() == 1 ? 0 : curve->farthest_from(value, begin, end);
            switch (curve->property) {
                case TrackProperty::translation: local.translation = value; break;
                case TrackProperty::scale: local.scale = value; break;
                case TrackProperty::shear: local.shear = value; break;
                default:
                    local.rotation = {value.w, value.x, value.y, value.z};
                    // A turn moves a point of the unit ball by twice the sine of half its angle.
                    stray = 2 * std::min(1.0F, stray / glm::length(value));
            }
        }
        const auto [moved, turned, scaled, sheared] = strays;
        const float stretch = stretch_of(local.scale, local.shear);
        const float reshaped = scaled * (1 + glm::length(local.shear) + sheared) +
                               sheared * stretch_of(local.scale, glm::vec3(0));
        const float most_stretch = parent.stretch * (stretch + reshaped);
        return {
            .absolute = combine(parent.absolute, affine_of(local)),
            .stretch = most_stretch,
            .shift = parent.shift + parent.sway * glm::length(local.translation) +
                     parent.stretch * moved,
            .sway = std::min(2 * most_stretch, parent.sway * stretch +
                                                   parent.stretch * (turned * stretch + reshaped))};
    }

    std::span<const RigBone> rig_;
    std::vector<Swing> swings_;
    std::vector<float> jumps_;
    unsigned first_depth_ = 0;
    unsigned last_depth_ = 0;
    /// Where the cargo has been found.
    Box seen_;
    /// That, with the margins of the stretches that are settled.
    Box result_;
};

}  // namespace

Box bounds_through(std::span<const RigBone> rig, float duration, const Box& rest_box) {
    if (rig.empty() || rest_box.empty()) return rest_box;
    return BoundsSearch(rig, rest_box).run(duration);
}

}  // namespace galley::pipeline::animation
