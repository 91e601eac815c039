#include "processors/animation/curve_fit.hpp"

#include <galley/format/clip_stream.hpp>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <bit>
#include <cmath>
#include <span>

namespace galley::pipeline::animation {

namespace {

using namespace format::clip_stream;

/// The part of a tolerance that rounding may use up. The more it takes, the fewer bits a key needs
/// and the fewer keys can go.
constexpr float rounding_share = 0.9F;

/// The code of the largest step that is at most `step`.
int step_code_below(float step) {
    const auto code = static_cast<int>(std::bit_cast<std::uint32_t>(step) >> 21U) - 4 * 127;
    return std::clamp(code, min_step_code, max_step_code);
}

float square_distance(const Value& a, const Value& b) { return glm::dot(a - b, a - b); }

/// Rounds each of `values` in place, by `tolerance` at most. `whole` keeps 1 exact, as 0 always is.
Columns quantize(std::span<Value> values, int count, const Value& rest, float tolerance,
                 bool whole) {
    Value reach(0);
    Value largest(0);
    for (const Value& value : values) {
        reach = glm::max(reach, glm::abs(value - rest));
        largest = glm::max(largest, glm::abs(value));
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
    const float finest = std::max({largest.x, largest.y, largest.z, largest.w}) * 0x1p-24F;
    columns.step_code = std::max(columns.step_code, step_code_below(finest) & ~3);

    const float step = step_of(columns.step_code);
    for (int i = 0; i < 4; ++i) columns.at_rest[i] = i >= count || reach[i] <= step / 2;
    columns.keys.resize(values.size());
    for (std::size_t key = 0; key < values.size(); ++key) {
        for (int i = 0; i < 4; ++i) {
            float& value = values[key][i];
            const double steps = columns.at_rest[i] ? 0 : double{value} / step;
            const auto multiple = static_cast<std::int32_t>(steps + std::copysign(0.5, steps));
            columns.keys[key][i] = multiple;
            value = columns.at_rest[i] ? rest[i] : static_cast<float>(multiple) * step;
        }
    }
    return columns;
}

/// The inverse of `turned`, by the shorter way.
Value turn_between(const Value& rest, const Value& rotation) {
    const glm::vec3 axis(rest);
    const glm::vec3 other(rotation);
    const float w = glm::dot(rest, rotation);
    const glm::vec3 vector = other * rest.w - axis * rotation.w - glm::cross(axis, other);
    return {vector / (w + std::copysign(1.0F, w)), 0};
}

Columns quantize_rotations(std::vector<Value>& rotations, const Value& rest, float tolerance) {
    std::vector<Value> turns(rotations.size());
    float least = 1;
    for (std::size_t key = 0; key < turns.size(); ++key) {
        turns[key] = turn_between(rest, rotations[key]);
        least = std::min(least, glm::dot(turns[key], turns[key]));
    }
    // A quaternion moves 2 / (1 + turn^2) times as far as its turn.
    Columns columns = quantize(turns, 3, Value(0), tolerance * (1 + least * 0.99F) / 2, false);
    for (std::size_t key = 0; key < turns.size(); ++key) {
        const auto q =
            turned({rest.x, rest.y, rest.z, rest.w}, {turns[key].x, turns[key].y, turns[key].z});
        const Value rounded(q[0], q[1], q[2], q[3]);
        rotations[key] = glm::dot(rounded, rotations[key]) < 0 ? -rounded : rounded;
    }
    return columns;
}

/// Rounds `curve` in place to what the reader will make of the result.
std::vector<Columns> quantize(Curve& curve, const Value& rest, float tolerance) {
    std::vector<Columns> parts;
    if (curve.is_rotation() && !curve.is_cubic()) {
        parts.push_back(quantize_rotations(curve.values, rest, tolerance));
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
    parts.push_back(quantize(curve.in_tangents, width, Value(0), leeway, false));
    for (std::size_t key = 0; key < curve.times.size(); ++key) {
        curve.out_tangents[key] -= curve.in_tangents[key];
    }
    parts.push_back(quantize(curve.out_tangents, width, Value(0), leeway, false));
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
    std::pair<std::vector<std::size_t>, float> run() const {
        const std::size_t last = source_.times.size() - 1;
        std::vector<std::size_t> kept{0};
        float worst = miss(0);
        while (kept.back() < last) {
            // Doubling and then halving keeps a long straight stretch from costing its square.
            const std::size_t from = kept.back();
            std::size_t good = from + 1;
            std::size_t bad = last + 1;
            float error = skipping(from, good);
            while (good + 1 < bad) {
                const std::size_t to =
                    bad > last ? std::min(last, 2 * good - from) : (good + bad) / 2;
                const float tried = skipping(from, to);
                (tried <= limit_ ? good : bad) = to;
                if (tried <= limit_) error = tried;
            }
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

        const Value& first = rounded_.values[from];
        const Value& last = rounded_.values[to];
        const bool is_step = source_.interpolation == Interpolation::step;
        const bool turns = source_.is_rotation() && !is_step;
        if (turns && to > from + 1 && glm::dot(first, last) < 0.1F) return never;
        for (std::size_t key = from + 1; key < to && worst <= limit_; ++key) {
            const float t = is_step ? 0 : (source_.times[key] - start) / seconds;
            const Value value = turns ? slerp(first, last, t) : first * (1 - t) + last * t;
            worst = std::max(worst, square_distance(value, source_.values[key]));
        }
        return worst;
    }

    [[nodiscard]] float skipping_cubic(std::size_t from, std::size_t to) const {
        const Hermite shortcut = rounded_.hermite(from, to);
        float worst = 0;
        for (std::size_t key = from; key < to && worst <= limit_; ++key) {
            const float begin = source_.times[key];
            const float end = source_.times[key + 1];
            if (end == begin) return never;
            const auto ours = shortcut.controls(begin, end);
            const auto theirs = source_.hermite(key, key + 1).controls(begin, end);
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

FittedTrack fit_curve(const Curve& curve, const Value& rest, float tolerance) {
    Curve rounded = curve;
    FittedTrack track{.property = curve.property,
                      .interpolation = curve.interpolation,
                      .parts = quantize(rounded, rest, tolerance * rounding_share)};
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

FittedTrack fit_constant(const Curve& curve, const Value& rest, float tolerance) {
    const Value& first = curve.values.front();
    const Curve constant{.property = curve.property,
                         .times = {0},
                         .values = {curve.is_rotation() ? unit_rotation(first) : first}};
    FittedTrack track = fit_curve(constant, rest, tolerance);
    track.error += curve.farthest_from(first);
    return track;
}

}  // namespace galley::pipeline::animation
