// Turns motion that only FBX can express into keys to interpolate linearly.
#pragma once

#include "importers/fbx/curve.hpp"

#include <galley/pipeline/content_error.hpp>

#include <algorithm>
#include <atomic>
#include <iterator>
#include <span>
#include <string>

namespace galley::pipeline::fbx {

template <class State>
struct Sample {
    double time = 0;
    State state;
};

/// Counts a file's samples against the limit. Safe to use from several threads.
class SampleBudget {
public:
    /// Of one node or blend shape in one take.
    static constexpr std::size_t for_one_motion = 4'000'000;
    static constexpr std::size_t for_the_file = 100'000'000;

    void spend(std::size_t samples) {
        if (spent_.fetch_add(samples) + samples > for_the_file) fail();
    }
    [[noreturn]] static void fail() {
        throw ContentError("the animation needs more than " + std::to_string(for_one_motion) +
                           " keys for one node, or " + std::to_string(for_the_file) + " in all");
    }

private:
    std::atomic<std::size_t> spent_ = 0;
};

struct Timeline {
    /// In ticks.
    double start = 0;
    double stop = 0;
    double ticks_per_second = 1;
    /// Keys that are no further apart were baked, and say nothing of the motion between them.
    double baked_step = 0;

    [[nodiscard]] float seconds_at(double time) const noexcept {
        return static_cast<float>((time - start) / ticks_per_second);
    }
};

/// `Motion` has a type `State`, `State at(time, Side)`, `bool jumps(State, State)`,
/// `bool has_one_way(State from, State to)` and `bool is_halfway(State from, State middle, State
/// to)`.
template <class Motion>
class MotionSampler {
public:
    using Point = Sample<typename Motion::State>;

    MotionSampler(const Motion& motion, const Timeline& timeline)
        : motion_(motion), timeline_(timeline) {}

    /// Samples at each key of `curves`, twice where the motion jumps, and between keys that were
    /// not baked as often as interpolation would stray.
    std::vector<Point> sample(std::span<const Curve* const> curves) && {
        const std::vector<double> times = key_times(curves);
        const bool can_jump = std::ranges::any_of(curves, &Curve::can_jump);
        samples_.reserve(times.size() + 1);
        samples_.push_back(at(timeline_.start));
        for (const double time : times) {
            const Point end{time, motion_.at(time, Side::before)};
            const Point& last = samples_.back();
            if (time - last.time <= timeline_.baked_step &&
                motion_.has_one_way(last.state, end.state)) {
                samples_.push_back(end);
            } else {
                fill_up_to(end);
            }
            if (!can_jump) continue;
            if (const Point next = at(time); motion_.jumps(end.state, next.state)) {
                samples_.push_back(next);
            }
        }
        return std::move(samples_);
    }

private:
    [[nodiscard]] Point at(double time) const { return {time, motion_.at(time, Side::after)}; }

    [[nodiscard]] std::vector<double> key_times(std::span<const Curve* const> curves) const {
        if (curves.empty() || timeline_.stop == timeline_.start) return {};
        std::vector<double> times{timeline_.stop};
        for (const Curve* curve : curves) {
            std::vector<double> own;
            if (!curve->add_key_times(timeline_.start, timeline_.stop, own,
                                      SampleBudget::for_one_motion)) {
                SampleBudget::fail();
            }
            if (!std::ranges::is_sorted(own)) std::ranges::sort(own);
            own.erase(std::unique(own.begin(), own.end()), own.end());
            std::vector<double> both;
            both.reserve(times.size() + own.size());
            std::ranges::set_union(times, own, std::back_inserter(both));
            if (both.size() > SampleBudget::for_one_motion) SampleBudget::fail();
            times = std::move(both);
        }
        return times;
    }

    /// Halves the step from the last sample until it fits. No step is judged by its own middle
    /// alone, where an S-shaped segment crosses the straight line.
    void fill_up_to(const Point& end) {
        const double shortest_step = timeline_.ticks_per_second / 4000;
        pending_.push_back({at((samples_.back().time + end.time) / 2), end});
        while (!pending_.empty()) {
            if (samples_.size() >= SampleBudget::for_one_motion) SampleBudget::fail();
            const auto [middle, to] = pending_.back();
            pending_.pop_back();
            const Point& from = samples_.back();
            const Point early = at((from.time + middle.time) / 2);
            const Point late = at((middle.time + to.time) / 2);
            const bool can_halve = to.time - from.time > shortest_step && from.time < middle.time &&
                                   middle.time < to.time;
            if (can_halve && !(fits(from, early, middle) && fits(middle, late, to))) {
                pending_.insert(pending_.end(), {{late, to}, {early, middle}});
            } else if (can_halve && !fits(from, middle, to)) {
                samples_.insert(samples_.end(), {middle, to});
            } else {
                samples_.push_back(to);
            }
        }
    }

    [[nodiscard]] bool fits(const Point& from, const Point& middle, const Point& to) const {
        return motion_.is_halfway(from.state, middle.state, to.state);
    }

    /// From wherever the samples have got to by then.
    struct Step {
        Point middle;
        Point to;
    };

    const Motion& motion_;
    const Timeline& timeline_;
    std::vector<Point> samples_;
    std::vector<Step> pending_;
};

}  // namespace galley::pipeline::fbx
