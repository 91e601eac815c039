#include "processors/animation/clip_encoder.hpp"

#include <galley/format/clip_stream.hpp>
#include <galley/pipeline/content_error.hpp>

#include <algorithm>
#include <bit>
#include <iterator>

namespace galley::pipeline::animation {

namespace {

using namespace format::clip_stream;

/// The floats of a clip are counted in 32 bits, and each key takes up to 13.
constexpr std::size_t max_keys = max_times;

class BitWriter {
public:
    /// `count` is at most 32.
    void bits(std::uint64_t value, unsigned count) {
        pending_ |= value << pending_count_;
        for (pending_count_ += count; pending_count_ >= 8; pending_count_ -= 8) {
            bytes_.push_back(static_cast<std::byte>(pending_));
            pending_ >>= 8U;
        }
    }

    /// An exponential Golomb code.
    void number(std::uint64_t value, unsigned order) {
        const std::uint64_t biased = value + (std::uint64_t{1} << order);
        const auto width = static_cast<unsigned>(std::bit_width(biased)) - 1;
        bits(0, width - order);
        bits(1, 1);
        bits(biased - (std::uint64_t{1} << width), width);
    }

    void numbers(std::span<const std::uint32_t> values, AdaptiveOrder order) {
        for (const std::uint32_t value : values) number(value, order);
    }
    void number(std::uint32_t value, AdaptiveOrder& order) {
        number(value, order.order());
        order.learn(value);
    }

    std::vector<std::byte> finish() && {
        bits(0, 7);
        return std::move(bytes_);
    }

private:
    std::vector<std::byte> bytes_;
    std::uint64_t pending_ = 0;
    unsigned pending_count_ = 0;
};

/// 0, 1, 2, 3... for 0, -1, 1, -2...
std::uint32_t unsigned_of(std::int64_t value) {
    return static_cast<std::uint32_t>(value < 0 ? -2 * value - 1 : 2 * value);
}

/// About what `numbers` take, give or take a constant for each.
std::size_t size_in_bits(std::span<const std::uint32_t> numbers) {
    std::size_t size = 0;
    for (const std::uint32_t number : numbers) size += std::bit_width(number);
    return size;
}

/// Every time that a track has a key at, once.
std::vector<float> times_of(std::span<const FittedTrack> tracks) {
    std::vector<float> times;
    std::size_t sorted = 0;
    const auto settle = [&] {
        std::sort(times.begin(), times.end());
        times.erase(std::unique(times.begin(), times.end()), times.end());
        sorted = times.size();
    };
    for (const FittedTrack& track : tracks) {
        if (track.times.size() < 2) continue;
        // Tracks mostly share their times, so few are new.
        for (const float time : track.times) {
            const auto known = std::span(times).first(sorted);
            if (!std::ranges::binary_search(known, time)) times.push_back(std::abs(time));
        }
        if (times.size() > 2 * sorted) settle();
    }
    settle();
    return times;
}

/// Times are kept to the bit, as misses of the frames of whichever usual rate suits them.
void write_times(BitWriter& out, std::span<const float> times) {
    const auto misses_at = [&](std::uint32_t rate, auto&& visit) {
        std::int64_t next_frame = 0;
        float previous = 0;
        for (const float time : times) {
            const auto frame = static_cast<std::int64_t>(std::min(double{time} * rate + 0.5, 1e9));
            const std::uint32_t expected =
                rate == 0 ? std::bit_cast<std::uint32_t>(previous)
                          : frame_time_bits(static_cast<std::uint32_t>(frame), rate);
            visit(unsigned_of(frame - next_frame),
                  unsigned_of(std::int64_t{std::bit_cast<std::uint32_t>(time)} - expected));
            next_frame = frame + 1;
            previous = time;
        }
    };
    const auto size_at = [&](std::uint32_t rate) {
        std::size_t size = 0;
        misses_at(rate, [&](std::uint32_t skipped, std::uint32_t miss) {
            size += 2 * std::bit_width(skipped) + std::bit_width(miss);
        });
        return size;
    };
    const std::uint32_t rate =
        std::ranges::min({30U, 24U, 25U, 60U, 48U, 50U, 120U, 1000U, 0U}, {}, size_at);
    out.number(rate, rate_order);
    AdaptiveOrder order(0);
    misses_at(rate, [&](std::uint32_t skipped, std::uint32_t miss) {
        if (rate != 0) out.number(skipped, 0);
        out.number(miss, order);
    });
}

class TrackWriter {
public:
    TrackWriter(BitWriter& out, std::span<const float> times) : out_(out), times_(times) {}

    void write(const FittedTrack& track) {
        out_.bits(track.times.empty() ? 1 : 0, 1);
        if (track.times.empty()) return;
        out_.number(track.times.size() - 1, key_count_order);
        if (track.times.size() > 1) {
            const auto stored = static_cast<format::Interpolation>(track.interpolation);
            out_.number(std::ranges::find(interpolations, stored) - interpolations.begin(), 0);
            write_key_times(track);
        }
        for (const Columns& part : track.parts) write(part);
    }

private:
    void write_key_times(const FittedTrack& track) {
        gaps_.clear();
        auto place = times_.begin();
        for (const float time : track.times) {
            const bool is_next = place + 1 != times_.end() && place[1] == time;
            const auto found = is_next ? place + 1 : std::lower_bound(place, times_.end(), time);
            gaps_.push_back(static_cast<std::uint32_t>(found - std::exchange(place, found)));
        }
        const bool jumps = std::find(gaps_.begin() + 1, gaps_.end(), 0) != gaps_.end();
        out_.bits(jumps ? 1 : 0, 1);
        if (track.interpolation != Interpolation::cubic && !jumps &&
            gaps_.size() == times_.size()) {
            return;
        }
        const unsigned order = gap_order(static_cast<std::uint32_t>(times_.size()),
                                         static_cast<std::uint32_t>(gaps_.size()));
        for (std::size_t key = 0; key < gaps_.size(); ++key) {
            out_.number(gaps_[key] - (key == 0 || jumps ? 0 : 1), order);
        }
    }

    /// Picks the cheapest series for a component, and leaves its misses in `misses`.
    Series choose_series(const Columns& part, int column, std::vector<std::uint32_t>& misses) {
        misses.clear();
        if (part.at_rest[column]) return Series::at_rest;
        sloped_.clear();
        for (std::size_t key = 1; key < part.keys.size(); ++key) {
            const std::int64_t value = part.keys[key][column];
            const std::int64_t last = part.keys[key - 1][column];
            const std::int64_t before = key > 1 ? part.keys[key - 2][column] : last;
            misses.push_back(unsigned_of(value - last));
            sloped_.push_back(
                unsigned_of(value - extrapolate(before, last, gaps_[key - 1], gaps_[key])));
        }
        const std::size_t level_size = size_in_bits(misses);
        if (level_size == 0) {
            misses.clear();
            return Series::constant;
        }
        if (level_size <= size_in_bits(sloped_)) return Series::level;
        misses.swap(sloped_);
        return Series::sloped;
    }

    void write(const Columns& part) {
        out_.number(unsigned_of(part.step_code - std::exchange(step_code_, part.step_code)),
                    step_order);
        std::array<Series, 4> series{};
        std::size_t first_sizes = 0;
        std::size_t moving = 0;
        for (int column = 0; column < part.count; ++column) {
            series[column] = choose_series(part, column, misses_[column]);
            if (misses_[column].empty()) continue;
            first_sizes += std::bit_width(misses_[column].front());
            ++moving;
        }
        const bool has_many = part.keys.size() > 1;
        const auto order = static_cast<unsigned>(moving == 0 ? 0 : first_sizes / moving);
        if (has_many) out_.number(order, size_order);
        for (int column = 0; column < part.count; ++column) {
            out_.bits(static_cast<std::uint64_t>(series[column]), has_many ? 2 : 1);
            if (series[column] == Series::at_rest) continue;
            out_.number(unsigned_of(part.keys.front()[column]), first_value_order);
            out_.numbers(misses_[column], AdaptiveOrder(order));
        }
    }

    BitWriter& out_;
    std::span<const float> times_;
    int step_code_ = first_step_code;
    /// From each key of the present track to the one before, in places among the clip's times.
    std::vector<std::uint32_t> gaps_;
    std::array<std::vector<std::uint32_t>, 4> misses_;
    std::vector<std::uint32_t> sloped_;
};

}  // namespace

std::vector<std::byte> encode_clip(std::span<const FittedTrack> tracks, std::size_t bone_count) {
    std::size_t held = 0;
    std::size_t keys = 0;
    std::size_t floats = 0;
    for (const FittedTrack& track : tracks) {
        held += track.times.empty() ? 1 : 0;
        keys += track.times.size();
        floats += track.times.size() * (1 + width_of(track.property) * track.parts.size());
    }
    if (keys > max_keys) {
        throw ContentError("a clip needs more than 67 million keys; split it with `clips`");
    }
    const std::vector<float> times = times_of(tracks);
    BitWriter out;
    out.number(times.size(), 0);
    out.number(tracks.size() - held, 0);
    out.number(held, 0);
    out.number(floats, total_order);
    write_times(out, times);

    TrackWriter writer(out, times);
    std::size_t next_id = 0;
    for (const FittedTrack& track : tracks) {
        const std::size_t id = static_cast<std::size_t>(track.property) * bone_count + track.target;
        out.number(id - std::exchange(next_id, id + 1), 0);
        writer.write(track);
    }
    return std::move(out).finish();
}

}  // namespace galley::pipeline::animation
