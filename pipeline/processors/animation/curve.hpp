// A channel's keys in one form for every property, to evaluate, bound and cut.
#pragma once

#include <galley/format/animation.hpp>
#include <galley/format/lanes.hpp>
#include <galley/pipeline/animation_content.hpp>
#include <galley/pipeline/transform.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <vector>

namespace galley::pipeline::animation {

using namespace format::lanes;
using format::TrackProperty;

/// A rotation is (x, y, z, w); what a property does not use is 0.
using Value = Lanes;

/// Of a property other than a morph weight. A rotation comes as a unit quaternion.
Value value_of(const Transform& transform, TrackProperty property);

/// A cubic between two keys. Tangents are per second.
struct Hermite {
    float start = 0;
    float seconds = 0;
    Value from{}, out{}, in{}, to{};

    [[nodiscard]] Value at(float time) const;
    [[nodiscard]] Value slope(float time) const;
    /// The Bezier points of the stretch from `begin` to `end`, which lies in their hull.
    [[nodiscard]] std::array<Value, 4> controls(float begin, float end) const;
};

struct Curve {
    NodeId node{};
    TrackProperty property = TrackProperty::translation;
    std::uint32_t morph_target = 0;
    Interpolation interpolation = Interpolation::linear;
    /// At least one.
    std::vector<float> times;
    /// Unless they are cubic, rotations are unit quaternions, each on the side of the one before.
    /// Linear ones turn by well under 180 degrees, so no rounding sends them the other way round.
    std::vector<Value> values;
    /// Empty unless the curve is cubic.
    std::vector<Value> in_tangents, out_tangents;
    /// The curve gets no farther than this from its first value.
    float spread = 0;
    /// How much farther a rotation can be off between two keys than at them.
    float leverage = 1;

    /// `channel` has a key.
    static Curve from(const AnimationChannel& channel);
    [[nodiscard]] AnimationChannel to_channel() const;

    [[nodiscard]] bool is_cubic() const { return interpolation == Interpolation::cubic; }
    [[nodiscard]] bool is_rotation() const { return property == TrackProperty::rotation; }

    /// At a jump, the value after it. A cubic rotation is not normalised.
    [[nodiscard]] Value at(float time) const;
    /// The cubic that would lead from one key straight to a later one.
    [[nodiscard]] Hermite cubic(std::size_t from, std::size_t to) const;
    /// The stretch from `begin` to `end`, moved to start at 0.
    [[nodiscard]] Curve cut(float begin, float end) const;

    /// Visits points whose hull holds each value from `begin` until just before `end`, or for a
    /// rotation a multiple of it.
    template <class Visit>
    void visit_hull(float begin, float end, const Visit& visit) const {
        visit(at(begin));
        const std::size_t last = times.size() - 1;
        std::size_t key = key_before(begin);
        if (!is_cubic()) {
            while (key < last && times[key + 1] < end) visit(values[++key]);
            if (key < last && times[key] < end) visit(between(key, end));
            return;
        }
        for (; key < last && times[key] < end; ++key) {
            const float next = times[key + 1];
            if (next == times[key]) {
                visit(values[key + 1]);
                continue;
            }
            const auto controls =
                cubic(key, key + 1).controls(std::max(begin, times[key]), std::min(end, next));
            for (Value control : controls) visit(control);
        }
    }
    template <class Visit>
    void visit_hull(const Visit& visit) const {
        constexpr float ever = std::numeric_limits<float>::infinity();
        visit_hull(-ever, ever, visit);
    }

    /// How far the hull of a stretch reaches from `center`.
    [[nodiscard]] float farthest_from(Value center, float begin, float end) const;
    [[nodiscard]] float farthest_from(Value center) const;

private:
    /// The last key that is not after `time`, or the first.
    [[nodiscard]] std::size_t key_before(float time) const;
    /// On the way from `key` to the next, which is later.
    [[nodiscard]] Value between(std::size_t key, float time) const;
};

/// The curves of a clip, by property, node and morph target, one for each. Throws ContentError
/// for a key that is too large to measure with.
std::vector<Curve> curves_of(const AnimationContent& clip);

}  // namespace galley::pipeline::animation
