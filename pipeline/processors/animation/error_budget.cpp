// A track's error moves a vertex by at most the error times the track's lever, and the moves of all
// the tracks above a vertex add up. Bits grow with the logarithm of precision, so the fewest are
// spent when each track takes, of what its ancestors have left, its share of the keys in its
// branch.
#include "processors/animation/error_budget.hpp"

#include "processors/animation/morph_targets.hpp"

#include <galley/pipeline/parallel.hpp>

#include <algorithm>
#include <cmath>

namespace galley::pipeline::animation {

namespace {

/// The part of the model's size that clips and morph deltas may be off by. The rest of the promised
/// 1/2000 is for the rounding of positions and of skin weights.
constexpr float clip_error = 1.0F / 2500;

/// Games hang things on bones, and light falls on the smallest ones, so each bone is taken to carry
/// a vertex this part of the model's size away.
constexpr float least_lever = 0.1F;

/// A curve that strays by no more than this part of what is left is not worth its keys.
constexpr float negligible = 1.0F / 32;

/// Makes the tracks of a clip. One that is never fitted stays at rest.
class Fitter {
public:
    explicit Fitter(std::span<const Curve> curves) : curves_(curves), tracks_(curves.size()) {
        for (std::size_t i = 0; i < curves.size(); ++i) tracks_[i].property = curves[i].property;
    }

    /// Both return the error that the track may have.
    float fit_still(const Curve& curve, Value rest, float tolerance) {
        return (track_of(curve) = fit_constant(curve, rest, tolerance)).error;
    }
    float fit(const Curve& curve, Value rest, float tolerance) {
        // A long curve uses up nearly all of its tolerance, so nothing need wait for its error.
        if (curve.times.size() < 1000)
            return (track_of(curve) = fit_curve(curve, rest, tolerance)).error;
        put_off_.push_back({&curve, rest, tolerance});
        return tolerance;
    }

    std::vector<FittedTrack> finish() && {
        parallel_for(put_off_.size(), [&](std::size_t i) {
            const Job& job = put_off_[i];
            track_of(*job.curve) = fit_curve(*job.curve, job.rest, job.tolerance);
        });
        return std::move(tracks_);
    }

private:
    struct Job {
        const Curve* curve;
        Value rest;
        float tolerance;
    };

    FittedTrack& track_of(const Curve& curve) { return tracks_[&curve - curves_.data()]; }

    std::span<const Curve> curves_;
    std::vector<FittedTrack> tracks_;
    std::vector<Job> put_off_;
};

/// A curve's claim on the budget.
struct Claim {
    Claim() = default;
    Claim(const Curve& keys, Value rest_value, float lever_length, float budget)
        : curve(&keys), rest(rest_value), lever(lever_length) {
        Value first = keys.values.front();
        const Value near_rest = keys.is_rotation() ? on_side_of(first, rest) : rest;
        from_first = keys.spread * lever;
        from_rest = length(first - near_rest) * lever + from_first;
        if (from_first > budget * negligible) {
            weight = static_cast<float>(keys.times.size());
        } else {
            weight = from_rest > budget * negligible ? 1 : negligible;
        }
    }

    /// Fits the curve to its part of `left`, which it shares with claims that weigh `total`, and
    /// takes itself out of both.
    void settle(float& left, float& total, Fitter& fitter) const {
        const float share = left * weight / std::max(total, weight);
        float spent = from_rest;
        if (from_rest > std::max(share, left * negligible)) {
            const bool is_still = from_first <= std::max(share / 2, left * negligible);
            const float rounding =
                std::min(std::max(share - from_first, share / 2), left - from_first);
            spent = lever * (is_still ? fitter.fit_still(*curve, rest, rounding / lever)
                                      : fitter.fit(*curve, rest, share / lever));
        }
        left = std::max(left - spent, 0.0F);
        total -= weight;
    }

    const Curve* curve = nullptr;
    Value rest{};
    float lever = 0;
    /// The curve moves a vertex no farther from where rest, or its first key, puts it.
    float from_rest = 0;
    float from_first = 0;
    float weight = 0;
};

/// The extremes of one bone through a clip, and its claims.
struct Reach {
    float offset = 0;
    float scale = 0;
    float shear = 0;
    /// Of the farthest vertex below the bone, in the bone's own space.
    float radius = 0;
    /// The most that the bone's absolute transform lengthens a vector.
    float stretch = 1;
    std::array<Claim, 4> claims;
    /// Of the claims of the bone and all below it.
    float weight = 0;
    /// What the bone leaves to its children.
    float left = 0;

    [[nodiscard]] float own_stretch() const { return scale * (1 + shear); }
};

Reach extremes_of(const RigBone& bone) {
    const auto greatest = [&](TrackProperty property, const auto& measure) {
        const Curve* curve = bone.curves[static_cast<std::size_t>(property)];
        if (curve == nullptr) return measure(value_of(*bone.rest, property));
        float found = 0;
        curve->visit_hull([&](Value value) { found = std::max(found, measure(value)); });
        return found;
    };
    const auto longest_axis = [](Value value) { return largest(magnitude(value)); };
    return {.offset = greatest(TrackProperty::translation, length),
            .scale = greatest(TrackProperty::scale, longest_axis),
            .shear = greatest(TrackProperty::shear, length),
            .radius = bone.cargo.radius};
}

/// How far a vertex moves for each unit that a curve is off.
float lever_of(const Curve& curve, const Reach& bone, float parent_stretch, float floor) {
    const float span = parent_stretch * bone.radius;
    switch (curve.property) {
        case TrackProperty::translation: return parent_stretch > 0 ? parent_stretch : 1;
        case TrackProperty::rotation:
            return 2 * std::max(span * bone.own_stretch(), floor) * curve.leverage;
        case TrackProperty::scale:
            return std::max(span * (1 + bone.shear), bone.scale > 0 ? floor / bone.scale : floor);
        default: return std::max(span * bone.scale, floor);
    }
}

std::vector<Reach> stake_claims(std::span<const RigBone> rig, float size, float budget) {
    std::vector<Reach> reaches;
    reaches.reserve(rig.size());
    const auto stretch_above = [&](const RigBone& bone) {
        return bone.parent == format::no_index ? bone.base->stretch : reaches[bone.parent].stretch;
    };
    for (const RigBone& bone : rig) {
        Reach& reach = reaches.emplace_back(extremes_of(bone));
        reach.stretch = stretch_above(bone) * reach.own_stretch();
    }
    for (std::size_t i = rig.size(); i-- > 0;) {
        Reach& reach = reaches[i];
        for (std::size_t slot = 0; slot < bone_properties.size(); ++slot) {
            const Curve* curve = rig[i].curves[slot];
            if (curve == nullptr) continue;
            const float lever = lever_of(*curve, reach, stretch_above(rig[i]), size * least_lever);
            reach.claims[slot] = {*curve, value_of(*rig[i].rest, curve->property), lever, budget};
            reach.weight += reach.claims[slot].weight;
        }
        if (rig[i].parent == format::no_index) continue;
        Reach& parent = reaches[rig[i].parent];
        parent.radius = std::max(parent.radius, reach.offset + reach.radius * reach.own_stretch());
        parent.weight += reach.weight;
    }
    return reaches;
}

/// Fits the weights of one node, and returns what they spend.
float fit_weights(const SceneContent& scene, const ModelShape& shape, std::span<const Curve> curves,
                  float budget, Fitter& fitter) {
    std::vector<Claim> claims;
    claims.reserve(curves.size());
    float total = 0;
    for (const Curve& curve : curves) {
        const float reach = shape.nodes[index_of(curve.node)].morph_reach[curve.morph_target];
        const Value rest{rest_weight(scene, scene[curve.node], curve.morph_target)};
        // The floor keeps a target that only turns normals, or that a game reads, within 1/25.
        total += claims.emplace_back(curve, rest, std::max(reach, shape.size / 100), budget).weight;
    }
    float left = budget;
    for (const Claim& claim : claims) claim.settle(left, total, fitter);
    return budget - left;
}

}  // namespace

std::vector<FittedTrack> fit_clip(const SceneContent& scene, const ModelShape& shape,
                                  std::span<const Curve> curves, std::span<const RigBone> rig) {
    Fitter fitter(curves);
    const float allowed = shape.size * clip_error;
    const float budget = std::max(allowed - shape.morph_rounding, allowed / 8);
    float morph_error = 0;
    auto first = std::ranges::find(curves, TrackProperty::morph_weight, &Curve::property);
    while (first != curves.end()) {
        const auto last = std::find_if(
            first, curves.end(), [&](const Curve& curve) { return curve.node != first->node; });
        const float spent =
            fit_weights(scene, shape, {first, last}, rig.empty() ? budget : budget / 2, fitter);
        morph_error = std::max(morph_error, spent);
        first = last;
    }

    std::vector<Reach> reaches = stake_claims(rig, shape.size, budget);
    for (std::size_t i = 0; i < rig.size(); ++i) {
        Reach& reach = reaches[i];
        reach.left =
            rig[i].parent == format::no_index ? budget - morph_error : reaches[rig[i].parent].left;
        for (const Claim& claim : reach.claims) {
            if (claim.curve != nullptr) claim.settle(reach.left, reach.weight, fitter);
        }
    }
    return std::move(fitter).finish();
}

}  // namespace galley::pipeline::animation
