#include "processors/animation/curve.hpp"

#include <galley/format/clip_stream.hpp>

#include <glm/geometric.hpp>

#include <cmath>
#include <tuple>

namespace galley::pipeline::animation {

namespace {

static_assert(static_cast<int>(AnimatedProperty::morph_weight) ==
              static_cast<int>(TrackProperty::morph_weight));

/// Keeps rotations on one side, and halves each linear turn of nearly 180 degrees.
void align_rotations(Curve& curve) {
    std::vector<float> times;
    std::vector<Value> values;
    times.reserve(curve.times.size());
    values.reserve(curve.times.size());
    // Which way is the short one is judged as the source's readers do, on its own numbers.
    float side = 1;
    for (std::size_t key = 0; key < curve.times.size(); ++key) {
        if (key > 0 && glm::dot(curve.values[key - 1], curve.values[key]) < 0) side = -side;
        Value value = unit_rotation(curve.values[key]) * side;
        const float cosine = key > 0 ? glm::dot(values.back(), value) : 1;
        if (cosine < -0.05F) {
            // Only a key of zeros, which stands for no rotation, can be on the wrong side.
            value = -value;
            side = -side;
        }
        if (curve.interpolation == Interpolation::linear && std::abs(cosine) < 0.1F) {
            times.push_back(times.back() + (curve.times[key] - times.back()) / 2);
            values.push_back(unit_rotation(values.back() + value));
        }
        times.push_back(curve.times[key]);
        values.push_back(value);
    }
    curve.times = std::move(times);
    curve.values = std::move(values);
}

Value load(const float* floats, std::size_t width) {
    if (width == 1) return {floats[0], 0, 0, 0};
    return {floats[0], floats[1], floats[2], width == 4 ? floats[3] : 0};
}

}  // namespace

Value unit_rotation(const Value& rotation) {
    const auto q = format::clip_stream::unit({rotation.x, rotation.y, rotation.z, rotation.w});
    return {q[0], q[1], q[2], q[3]};
}

Value value_of(const Transform& transform, TrackProperty property) {
    const glm::quat& q = transform.rotation;
    switch (property) {
        case TrackProperty::translation: return {transform.translation, 0};
        case TrackProperty::rotation: return unit_rotation({q.x, q.y, q.z, q.w});
        case TrackProperty::scale: return {transform.scale, 0};
        default: return {transform.shear, 0};
    }
}

Value slerp(const Value& from, const Value& to, float amount) {
    const glm::vec2 shares = format::slerp_share(glm::vec2(1 - amount, amount), glm::dot(from, to));
    return from * shares.x + to * shares.y;
}

Value Hermite::at(float time) const {
    const float t = (time - start) / seconds;
    const float eased = t * t * (3 - 2 * t);
    return from * (1 - eased) + to * eased + (out * (1 - t) - in * t) * ((1 - t) * t * seconds);
}

Value Hermite::slope(float time) const {
    const float t = (time - start) / seconds;
    return (to - from) * (6 * t * (1 - t) / seconds) + out * ((1 - t) * (1 - 3 * t)) +
           in * (t * (3 * t - 2));
}

std::array<Value, 4> Hermite::controls(float begin, float end) const {
    const float third = (end - begin) / 3;
    const Value first = at(begin);
    const Value last = at(end);
    return {first, first + slope(begin) * third, last - slope(end) * third, last};
}

Curve Curve::from(const AnimationChannel& channel) {
    Curve curve{.node = channel.node,
                .property = static_cast<TrackProperty>(channel.property),
                .morph_target = channel.morph_target,
                .interpolation = channel.interpolation,
                .times = channel.times};
    const std::size_t width = width_of(curve.property);
    const std::size_t stride = curve.is_cubic() ? 3 * width : width;
    const auto column = [&](std::size_t offset) {
        std::vector<Value> values(channel.times.size());
        for (std::size_t key = 0; key < values.size(); ++key) {
            values[key] = load(&channel.values[key * stride + offset], width);
        }
        return values;
    };
    curve.values = column(curve.is_cubic() ? width : 0);
    if (curve.is_cubic()) {
        curve.in_tangents = column(0);
        curve.out_tangents = column(2 * width);
        // These two have no effect, and exporters leave anything in them.
        curve.in_tangents.front() = curve.out_tangents.front();
        curve.out_tangents.back() = curve.in_tangents.back();
    } else if (curve.is_rotation()) {
        align_rotations(curve);
    }
    return curve;
}

AnimationChannel Curve::to_channel() const {
    AnimationChannel channel{node, static_cast<AnimatedProperty>(property), morph_target,
                             interpolation, times};
    const auto append = [&](const Value& value) {
        for (std::uint32_t i = 0; i < width_of(property); ++i) {
            channel.values.push_back(value[static_cast<int>(i)]);
        }
    };
    for (std::size_t key = 0; key < times.size(); ++key) {
        if (is_cubic()) append(in_tangents[key]);
        append(values[key]);
        if (is_cubic()) append(out_tangents[key]);
    }
    return channel;
}

std::size_t Curve::key_before(float time) const {
    return static_cast<std::size_t>(std::upper_bound(times.begin() + 1, times.end(), time) -
                                    times.begin() - 1);
}

Hermite Curve::hermite(std::size_t from, std::size_t to) const {
    return {times[from],        times[to] - times[from], values[from],
            out_tangents[from], in_tangents[to],         values[to]};
}

Value Curve::between(std::size_t key, float time) const {
    if (interpolation == Interpolation::step) return values[key];
    if (is_cubic()) return hermite(key, key + 1).at(time);
    const float t = (time - times[key]) / (times[key + 1] - times[key]);
    if (is_rotation()) return slerp(values[key], values[key + 1], t);
    return values[key] * (1 - t) + values[key + 1] * t;
}

Value Curve::at(float time) const {
    const std::size_t key = key_before(time);
    return key + 1 == times.size() || time <= times[key] ? values[key] : between(key, time);
}

Curve Curve::cut(float begin, float end) const {
    Curve piece{node, property, morph_target, interpolation};
    const auto add = [&](float time, const Value& value, const Value& in, const Value& out) {
        piece.times.push_back(time - begin);
        piece.values.push_back(value);
        if (!is_cubic()) return;
        piece.in_tangents.push_back(in);
        piece.out_tangents.push_back(out);
    };
    const auto add_at = [&](float time) {
        const std::size_t key = key_before(time);
        const bool sloped = is_cubic() && time >= times[key] && key + 1 < times.size();
        const Value slope = sloped ? hermite(key, key + 1).slope(time) : Value(0);
        add(time, at(time), slope, slope);
    };
    std::size_t key = 0;
    if (times.front() < begin) {
        add_at(begin);
        key = key_before(begin) + 1;
    }
    for (; key < times.size() && times[key] <= end; ++key) {
        add(times[key], values[key], is_cubic() ? in_tangents[key] : Value(0),
            is_cubic() ? out_tangents[key] : Value(0));
    }
    if (key < times.size() && (key == 0 || times[key - 1] < end)) add_at(end);
    return piece;
}

float Curve::farthest_from(const Value& center, float begin, float end) const {
    float square = 0;
    visit_hull(begin, end, [&](const Value& value) {
        square = std::max(square, glm::dot(value - center, value - center));
    });
    return std::sqrt(square);
}

float Curve::farthest_from(const Value& center) const {
    constexpr float ever = std::numeric_limits<float>::infinity();
    return farthest_from(center, -ever, ever);
}

std::vector<Curve> curves_of(const AnimationContent& clip) {
    std::vector<const AnimationChannel*> channels;
    channels.reserve(clip.channels.size());
    // From the last, which wins where a source keys one property twice.
    for (auto keys = clip.channels.rbegin(); keys != clip.channels.rend(); ++keys) {
        if (!keys->times.empty()) channels.push_back(&*keys);
    }
    const auto subject = [](const AnimationChannel* keys) {
        const bool is_weight = keys->property == AnimatedProperty::morph_weight;
        return std::tuple(keys->property, keys->node, is_weight ? keys->morph_target : 0);
    };
    std::ranges::stable_sort(channels, {}, subject);
    channels.erase(std::ranges::unique(channels, {}, subject).begin(), channels.end());

    std::vector<Curve> curves;
    curves.reserve(channels.size());
    for (const AnimationChannel* keys : channels) {
        Curve curve = Curve::from(*keys);
        const bool overruns = curve.times.front() < 0 || curve.times.back() > clip.duration;
        curves.push_back(overruns ? curve.cut(0, clip.duration) : std::move(curve));
    }
    return curves;
}

}  // namespace galley::pipeline::animation
