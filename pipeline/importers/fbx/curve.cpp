#include "importers/fbx/curve.hpp"

#include <algorithm>
#include <cmath>

namespace galley::pipeline::fbx {

namespace {

using Mode = Extrapolation::Mode;

double bezier(double first, double second, double third, double fourth, double along) {
    const double rest = 1 - along;
    return rest * rest * (rest * first + 3 * along * second) +
           along * along * (3 * rest * third + along * fourth);
}

/// How far along a segment with weighted handles its time reaches `fraction`.
double parameter_at(double out_weight, double in_weight, double fraction) {
    double low = 0;
    double high = 1;
    for (int halving = 0; halving < 40; ++halving) {
        const double middle = (low + high) / 2;
        (bezier(0, out_weight, 1 - in_weight, 1, middle) < fraction ? low : high) = middle;
    }
    return (low + high) / 2;
}

double between(const Key& from, const Key& to, double time) {
    if (from.segment == Segment::hold) return from.value;
    if (from.segment == Segment::hold_next) return to.value;
    if (time == to.time) return to.value;
    const double span = to.time - from.time;
    const double fraction = (time - from.time) / span;
    if (from.segment == Segment::linear || fraction == 0) {
        return std::lerp(from.value, to.value, fraction);
    }
    const bool is_weighted =
        from.out.weight != Tangent{}.weight || to.in.weight != Tangent{}.weight;
    return bezier(from.value, from.value + from.out.slope * from.out.weight * span,
                  to.value - to.in.slope * to.in.weight * span, to.value,
                  is_weighted ? parameter_at(from.out.weight, to.in.weight, fraction) : fraction);
}

/// The value with the end keys held.
double within(const std::vector<Key>& keys, double time, Side side) {
    // Baked keys are evenly spaced, so that one guess spares the search.
    const double period = std::max(keys.back().time - keys.front().time, 1.0);
    const bool is_after = side == Side::after;
    const double guess =
        (time - keys.front().time) / period * static_cast<double>(keys.size() - 1) +
        (is_after ? 1e-3 : -1e-3);
    if (guess >= 0 && guess < static_cast<double>(keys.size() - 1)) {
        const Key* from = &keys[static_cast<std::size_t>(guess)];
        if (from[0].time <= time && time <= from[1].time && time != from[is_after ? 1 : 0].time)
            return between(from[0], from[1], time);
    }
    const auto next = is_after ? std::ranges::upper_bound(keys, time, {}, &Key::time)
                               : std::ranges::lower_bound(keys, time, {}, &Key::time);
    if (next == keys.begin()) return keys.front().value;
    return next == keys.end() ? keys.back().value : between(next[-1], *next, time);
}

bool repeats(const Extrapolation& rule) { return rule.mode >= Mode::repeat && rule.count != 0; }

bool runs_backwards(const Extrapolation& rule, double cycle) {
    return rule.mode == Mode::mirror && std::fmod(cycle, 2) != 0;
}

}  // namespace

double Curve::value(double time, Side side) const {
    const Key& first = keys.front();
    const Key& last = keys.back();
    const double period = last.time - first.time;
    const bool is_early = side == Side::after ? time < first.time : time <= first.time;
    const bool is_late = side == Side::after ? time >= last.time : time > last.time;
    if (period < 1 || (!is_early && !is_late)) return within(keys, time, side);

    const Extrapolation& rule = is_early ? pre : post;
    const Key& end = is_early ? first : last;
    if (rule.mode == Mode::slope) {
        return end.value + (is_early ? first.out : last.in).slope * (time - end.time);
    }
    if (!repeats(rule)) return end.value;

    // The keys themselves are cycle 0.
    const double cycles = (time - first.time) / period;
    double cycle = side == Side::after ? std::floor(cycles) : std::ceil(cycles) - 1;
    double phase = time - first.time - cycle * period;
    if (rule.count > 0 && std::abs(cycle) > rule.count) {
        cycle = is_early ? -rule.count : rule.count;
        phase = is_early ? 0 : period;
    }
    if (runs_backwards(rule, cycle)) {
        return within(keys, last.time - phase, side == Side::after ? Side::before : Side::after);
    }
    const double gain = rule.mode == Mode::accumulate ? cycle * (last.value - first.value) : 0;
    return within(keys, first.time + phase, side) + gain;
}

bool Curve::is_flat() const {
    return std::ranges::all_of(keys, [&](const Key& key) {
        return key.value == keys.front().value && key.in.slope == 0 && key.out.slope == 0;
    });
}

bool Curve::can_jump() const {
    const auto jumps = [](const Key& from, const Key& to) {
        return from.value != to.value && (from.segment < Segment::linear || from.time == to.time);
    };
    return repeats(pre) || repeats(post) || std::ranges::adjacent_find(keys, jumps) != keys.end();
}

bool Curve::add_key_times(double start, double stop, std::vector<double>& times,
                          std::size_t limit) const {
    const double origin = keys.front().time;
    const double period = keys.back().time - origin;
    const auto reach = [&](const Extrapolation& rule, double distance) {
        if (period < 1 || !repeats(rule)) return 0.0;
        const double needed = std::max(std::ceil(distance / period), 0.0);
        return rule.count > 0 ? std::min(needed, rule.count) : needed;
    };
    const double cycles_before = reach(pre, origin - start);
    const double cycle_count = cycles_before + 1 + reach(post, stop - keys.back().time);
    if (cycle_count * static_cast<double>(keys.size()) > static_cast<double>(limit)) return false;

    for (std::size_t i = 0; i < static_cast<std::size_t>(cycle_count); ++i) {
        const double cycle = static_cast<double>(i) - cycles_before;
        const bool backwards = runs_backwards(cycle < 0 ? pre : post, cycle);
        for (const Key& key : keys) {
            const double phase = backwards ? period - (key.time - origin) : key.time - origin;
            const double time = origin + cycle * period + phase;
            if (time > start && time < stop) times.push_back(time);
        }
    }
    return times.size() <= limit;
}

}  // namespace galley::pipeline::fbx
