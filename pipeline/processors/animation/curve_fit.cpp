#include "processors/animation/curve_fit.hpp"

#include <galley/format/clip_stream.hpp>

#include <bit>
#include <cmath>
#include <span>

namespace galley::pipeline::animation {

namespace {

using namespace format::clip_stream;

using Multiples [[gnu::vector_size(16)]] = std::int32_t;

/// The code of the largest step that is at most `step`.
int step_code_below(float step) {
    const auto code = static_cast<int>(std::bit_cast<std::uint32_t>(step) >> 21U) - 4 * 127;
    return std::clamp(code, min_step_code, max_step_code);
}

/// Rounds each of `values` in place, by `tolerance` at most. `whole` keeps 1 exact, as 0 always is.
Columns quantize(std::span<Value> values, int count, Value rest, float tolerance, bool whole) {
    Value reach{};
    Value farthest{};
    for (Value value : values) {
        reach = most(reach, magnitude(value - rest));
        farthest = most(farthest, magnitude(value));
    }
    float spare = tolerance * tolerance;
    float moving = 0;
    for (int i = 0; i < count; ++i) {
        if (reach[i] <= tolerance / 4) {
            spare -= reach[i] * reach[i];
        } else {
            ++moving;
        }
    }
    Columns columns{.step_code = step_code_below(2 * std::sqrt(spare / std::max(moving, 1.0F))),
                    .count = count};
    if (whole) columns.step_code = std::min(columns.step_code & ~3, 0);
    // No finer than a float can tell, which also keeps the multiples small.
    const float finest = largest(farthest) * 0x1p-24F;
    columns.step_code = std::max(columns.step_code, step_code_below(finest) & ~3);

    const float step = step_of(columns.step_code);
    for (int i = 0; i < 4; ++i) columns.at_rest[i] = i >= count || reach[i] <= step / 2;
    Value moves{};
    for (int i = 0; i < 4; ++i) moves[i] = columns.at_rest[i] ? 0 : 1;
    columns.keys.resize(values.size());
    for (std::size_t key = 0; key < values.size(); ++key) {
        const Value steps = values[key] * moves / step;
        // Adding a half would round again once a float has no fraction left.
        const Multiples cut = __builtin_convertvector(steps, Multiples);
        const Value fraction = steps - __builtin_convertvector(cut, Value);
        const Multiples multiples = cut + __builtin_convertvector(fraction * 2, Multiples);
        columns.keys[key] = std::bit_cast<std::array<std::int32_t, 4>>(multiples);
        values[key] = moves == 0 ? rest : __builtin_convertvector(multiples, Value) * step;
    }
    return columns;
}

/// The inverse of `turned`, by the shorter way.
Value turn_between(Value rest, Value rotation) {
    const float w = dot(rest, rotation);
    return (rotation * rest[3] - rest * rotation[3] - cross(rest, rotation)) /
           (w + std::copysign(1.0F, w));
}

/// Fills `rounded` with what the reader will make of the result.
Columns quantize_rotations(std::span<const Value> rotations, Value rest, float tolerance,
                           std::span<Value> rounded) {
    float smallest = 1;
    for (std::size_t key = 0; key < rotations.size(); ++key) {
        rounded[key] = turn_between(rest, rotations[key]);
        smallest = std::min(smallest, dot(rounded[key], rounded[key]));
    }
    // A quaternion moves 2 / (1 + turn^2) times as far as its turn.
    Columns columns = quantize(rounded, 3, Value{}, tolerance * (1 + smallest * 0.99F) / 2, false);
    for (std::size_t key = 0; key < rotations.size(); ++key) {
        rounded[key] = on_side_of(rotations[key], turned(rest, rounded[key]));
    }
    return columns;
}

/// Rounds `curve`, a copy of `source`, to what the reader will make of the result.
std::vector<Columns> quantize(const Curve& source, Curve& curve, Value rest, float tolerance) {
    std::vector<Columns> parts;
    if (curve.is_rotation() && !curve.is_cubic()) {
        parts.push_back(quantize_rotations(source.values, rest, tolerance, curve.values));
        return parts;
    }
    const auto width = static_cast<int>(width_of(curve.property));
    const bool whole =
        curve.property == TrackProperty::scale || curve.property == TrackProperty::morph_weight;
    const float share = curve.is_cubic() ? 0.6F : 1;
    parts.push_back(quantize(curve.values, width, rest, tolerance * share, whole));
    if (!curve.is_cubic()) return parts;

    float longest = 1e-6F;
    for (std::size_t key = 1; key < curve.times.size(); ++key) {
        longest = std::max(longest, curve.times[key] - curve.times[key - 1]);
    }
    // A tangent moves a Bezier point by a third of its segment's length.
    const float leeway = tolerance * (1 - share) * 3 / longest;
    parts.push_back(quantize(curve.in_tangents, width, Value{}, leeway, false));
    for (std::size_t key = 0; key < curve.times.size(); ++key) {
        curve.out_tangents[key] -= curve.in_tangents[key];
    }
    parts.push_back(quantize(curve.out_tangents, width, Value{}, leeway, false));
    for (std::size_t key = 0; key < curve.times.size(); ++key) {
        curve.out_tangents[key] += curve.in_tangents[key];
    }
    return parts;
}

/// Finds which keys of the rounded curve are needed to stay near the source.
class KeyRemover {
public:
    KeyRemover(const Curve& source, const Curve& rounded, float tolerance)
        : source_(source), rounded_(rounded), limit_(tolerance * tolerance) {}

    /// The keys to keep, and the error that leaves.
    [[nodiscard, gnu::flatten]] std::pair<std::vector<std::size_t>, float> run() const {
        const std::size_t last = source_.times.size() - 1;
        std::vector<std::size_t> kept{0};
        kept.reserve(last + 1);
        float worst = miss(0);
        while (kept.back() < last) {
            // Doubling and then halving keeps a long straight stretch from costing its square.
            const std::size_t from = kept.back();
            std::size_t good = from + 1;
            std::size_t bad = last + 1;
            float error = source_.is_cubic() ? skipping(from, good) : miss(good);
            while (good + 1 < bad) {
                const std::size_t to =
                    bad > last ? std::min(last, 2 * good - from) : (good + bad) / 2;
                const float tried = skipping(from, to);
                (tried <= limit_ ? good : bad) = to;
                if (tried <= limit_) error = tried;
            }
            // Of three keys at one time, the second is never seen.
            if (kept.size() > 1 && source_.times[kept.end()[-2]] == source_.times[good])
                kept.pop_back();
            kept.push_back(good);
            worst = std::max(worst, error);
        }
        return {std::move(kept), std::sqrt(worst)};
    }

private:
    static constexpr float never = std::numeric_limits<float>::infinity();

    [[nodiscard]] float miss(std::size_t key) const {
        return square_distance(rounded_.values[key], source_.values[key]);
    }

    /// The square of the error of going straight from one key to another. It may stop short once
    /// past the limit.
    [[nodiscard]] float skipping(std::size_t from, std::size_t to) const {
        float worst = miss(to);
        const float start = source_.times[from];
        const float seconds = source_.times[to] - start;
        if (seconds <= 0) return to == from + 1 ? worst : never;
        if (source_.is_cubic()) return std::max(worst, skipping_cubic(from, to));

        Value first = rounded_.values[from];
        Value last = rounded_.values[to];
        const bool is_step = source_.interpolation == Interpolation::step;
        const bool turns = source_.is_rotation() && !is_step;
        if (turns && to > from + 1 && dot(first, last) < 0.1F) return never;
        for (std::size_t key = from + 1; key < to && worst <= limit_; ++key) {
            const float t = is_step ? 0 : (source_.times[key] - start) / seconds;
            const Value value = turns ? slerp(first, last, t) : mix(first, last, t);
            worst = std::max(worst, square_distance(value, source_.values[key]));
        }
        return worst;
    }

    [[nodiscard]] float skipping_cubic(std::size_t from, std::size_t to) const {
        const Hermite shortcut = rounded_.cubic(from, to);
        float worst = 0;
        for (std::size_t key = from; key < to && worst <= limit_; ++key) {
            const float begin = source_.times[key];
            const float end = source_.times[key + 1];
            if (end == begin) return never;
            const auto ours = shortcut.controls(begin, end);
            const auto theirs = source_.cubic(key, key + 1).controls(begin, end);
            for (std::size_t i = 0; i < 4; ++i) {
                worst = std::max(worst, square_distance(ours[i], theirs[i]));
            }
        }
        return worst;
    }

    const Curve& source_;
    const Curve& rounded_;
    float limit_;
};

template <class T>
void keep_only(std::vector<T>& items, std::span<const std::size_t> kept) {
    for (std::size_t i = 0; i < kept.size(); ++i) items[i] = items[kept[i]];
    items.resize(kept.size());
}

}  // namespace

FittedTrack fit_curve(const Curve& curve, Value rest, float tolerance) {
    Curve rounded = curve;
    FittedTrack track{.property = curve.property,
                      .interpolation = curve.interpolation,
                      .parts = quantize(curve, rounded, rest, tolerance)};
    auto [kept, error] = KeyRemover(curve, rounded, tolerance).run();
    const auto is_like_first = [&](std::size_t key) {
        return track.parts[0].keys[key] == track.parts[0].keys[0];
    };
    if (!curve.is_cubic() && std::ranges::all_of(kept, is_like_first)) kept.resize(1);
    track.error = error;
    track.times = std::move(rounded.times);
    keep_only(track.times, kept);
    for (Columns& part : track.parts) keep_only(part.keys, kept);
    return track;
}

FittedTrack fit_constant(const Curve& curve, Value rest, float tolerance) {
    Value first = curve.values.front();
    const Curve constant{.property = curve.property,
                         .times = {0},
                         .values = {curve.is_rotation() ? unit_rotation(first) : first}};
    FittedTrack track = fit_curve(constant, rest, tolerance);
    track.error += curve.spread;
    return track;
}

}  // namespace galley::pipeline::animation
