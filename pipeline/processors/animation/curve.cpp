#include "processors/animation/curve.hpp"

#include "dom/for_each.hpp"

#include <galley/format/clip_stream.hpp>

#include <cmath>
#include <span>
#include <tuple>

namespace galley::pipeline::animation {

namespace {

static_assert(static_cast<int>(AnimatedProperty::morph_weight) ==
              static_cast<int>(TrackProperty::morph_weight));

/// Whether a linear turn is so near 180 degrees that rounding could send it the other way round.
bool is_wide(Value from, Value to) { return dot(from, to) < 0.1F; }

void halve_wide_turns(Curve& curve) {
    std::vector<float> times{curve.times.front()};
    std::vector<Value> values{curve.values.front()};
    for (std::size_t key = 1; key < curve.times.size(); ++key) {
        if (is_wide(values.back(), curve.values[key])) {
            times.push_back(times.back() + (curve.times[key] - times.back()) / 2);
            values.push_back(unit_rotation(values.back() + curve.values[key]));
        }
        times.push_back(curve.times[key]);
        values.push_back(curve.values[key]);
    }
    curve.times = std::move(times);
    curve.values = std::move(values);
}

/// Makes each rotation a unit quaternion on the side of the one before.
void align_rotations(std::span<Value> rotations) {
    // Which way is the short one is judged as the source's readers do, on its own numbers.
    Value previous{};
    for (Value& rotation : rotations) {
        if (!std::isnormal(dot(rotation, rotation))) rotation = unit_rotation(rotation);
        previous = on_side_of(previous, rotation);
        rotation = unit_rotation(previous);
    }
}

float leverage_between_keys(const Curve& curve) {
    if (curve.interpolation == Interpolation::step) return 1;
    float shortest = 1;
    for (std::size_t key = 1; key < curve.times.size(); ++key) {
        if (!curve.is_cubic()) {
            shortest = std::min(shortest, (1 + dot(curve.values[key - 1], curve.values[key])) / 2);
            continue;
        }
        const Hermite segment = curve.cubic(key - 1, key);
        for (int part = 0; part <= 16 && segment.seconds > 0; ++part) {
            const Value value =
                segment.at(segment.start + segment.seconds * static_cast<float>(part) / 16);
            shortest = std::min(shortest, dot(value, value) * 0.9F);
        }
    }
    return 1 / std::sqrt(std::max(shortest, 1e-6F));
}

void measure(Curve& curve) {
    curve.spread = curve.farthest_from(curve.values.front());
    if (curve.is_rotation()) curve.leverage = leverage_between_keys(curve);
}

/// Beyond this, squares of distances do not fit a float.
bool has_huge_key(const AnimationChannel& keys) {
    const auto is_huge = [](float value) { return std::abs(value) > 1e15F; };
    return is_huge(keys.times.front()) || is_huge(keys.times.back()) ||
           std::ranges::any_of(keys.values, is_huge);
}

Value load(const float* floats, std::size_t width) {
    if (width == 1) return Value{floats[0]};
    return width == 3 ? load3(floats) : load4(floats);
}

}  // namespace

Value value_of(const Transform& transform, TrackProperty property) {
    const glm::quat& q = transform.rotation;
    switch (property) {
        case TrackProperty::translation: return load3(&transform.translation.x);
        case TrackProperty::rotation: return unit_rotation(Value{q.x, q.y, q.z, q.w});
        case TrackProperty::scale: return load3(&transform.scale.x);
        default: return load3(&transform.shear.x);
    }
}

Value Hermite::at(float time) const {
    return hermite(from, out * seconds, in * seconds, to, (time - start) / seconds);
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
        align_rotations(curve.values);
        if (curve.interpolation == Interpolation::linear &&
            std::ranges::adjacent_find(curve.values, is_wide) != curve.values.end())
            halve_wide_turns(curve);
    }
    measure(curve);
    return curve;
}

AnimationChannel Curve::to_channel() const {
    AnimationChannel channel{node, static_cast<AnimatedProperty>(property), morph_target,
                             interpolation, times};
    const auto append = [&](Value value) {
        for (std::uint32_t i = 0; i < width_of(property); ++i) {
            channel.values.push_back(value[i]);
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
    if (time < times.front()) return 0;
    if (time >= times.back()) return times.size() - 1;
    // Most keys are evenly spaced.
    const double part = (double{time} - times.front()) / (double{times.back()} - times.front());
    const auto guess = std::min(
        static_cast<std::size_t>(part * static_cast<double>(times.size() - 1)), times.size() - 2);
    return times[guess] <= time && time < times[guess + 1] ? guess
                                                           : format::last_not_after(times, time);
}

Hermite Curve::cubic(std::size_t from, std::size_t to) const {
    return {times[from],        times[to] - times[from], values[from],
            out_tangents[from], in_tangents[to],         values[to]};
}

Value Curve::between(std::size_t key, float time) const {
    if (interpolation == Interpolation::step) return values[key];
    if (is_cubic()) return cubic(key, key + 1).at(time);
    const float t = (time - times[key]) / (times[key + 1] - times[key]);
    if (is_rotation()) return slerp(values[key], values[key + 1], t);
    return mix(values[key], values[key + 1], t);
}

[[gnu::flatten]] Value Curve::at(float time) const {
    const std::size_t key = key_before(time);
    return key + 1 == times.size() || time <= times[key] ? values[key] : between(key, time);
}

Curve Curve::cut(float begin, float end) const {
    Curve piece{node, property, morph_target, interpolation};
    const auto add = [&](float time, Value value, Value in, Value out) {
        piece.times.push_back(time - begin);
        piece.values.push_back(value);
        if (!is_cubic()) return;
        piece.in_tangents.push_back(in);
        piece.out_tangents.push_back(out);
    };
    const auto add_at = [&](float time) {
        const std::size_t key = key_before(time);
        const bool sloped = is_cubic() && time >= times[key] && key + 1 < times.size();
        const Value slope = sloped ? cubic(key, key + 1).slope(time) : Value{};
        add(time, at(time), slope, slope);
    };
    std::size_t key = 0;
    if (times.front() < begin) {
        add_at(begin);
        key = key_before(begin) + 1;
    }
    for (; key < times.size() && times[key] <= end; ++key) {
        add(times[key], values[key], is_cubic() ? in_tangents[key] : Value{},
            is_cubic() ? out_tangents[key] : Value{});
    }
    if (key < times.size() && (key == 0 || times[key - 1] < end)) add_at(end);
    measure(piece);
    return piece;
}

[[gnu::flatten]] float Curve::farthest_from(Value center, float begin, float end) const {
    float square = 0;
    visit_hull(begin, end,
               [&](Value value) { square = std::max(square, square_distance(value, center)); });
    return std::sqrt(square);
}

float Curve::farthest_from(Value center) const {
    constexpr float ever = std::numeric_limits<float>::infinity();
    return farthest_from(center, -ever, ever);
}

std::vector<Curve> curves_of(const AnimationContent& clip) {
    std::vector<const AnimationChannel*> channels;
    channels.reserve(clip.channels.size());
    for (const AnimationChannel& keys : clip.channels) {
        if (!keys.times.empty()) channels.push_back(&keys);
    }
    const auto subject = [](const AnimationChannel* keys) {
        const bool is_weight = keys->property == AnimatedProperty::morph_weight;
        return std::tuple(keys->property, keys->node, is_weight ? keys->morph_target : 0);
    };
    // The last channel wins where a source keys one property twice.
    std::ranges::sort(channels, {}, [&](const AnimationChannel* keys) {
        return std::pair(subject(keys), clip.channels.data() - keys);
    });
    channels.erase(std::ranges::unique(channels, {}, subject).begin(), channels.end());

    std::vector<Curve> curves(channels.size());
    const auto key_count = [&](std::size_t i) { return channels[i]->times.size(); };
    for_each_batched(curves.size(), key_count, [&](std::size_t i) {
        if (has_huge_key(*channels[i]))
            throw ContentError({.object = clip.name}, "a key of the clip is larger than 1e15");
        Curve& curve = curves[i] = Curve::from(*channels[i]);
        if (curve.times.front() < 0 || curve.times.back() > clip.duration)
            curve = curve.cut(0, clip.duration);
    });
    return curves;
}

}  // namespace galley::pipeline::animation
