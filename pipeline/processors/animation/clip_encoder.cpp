#include "processors/animation/clip_encoder.hpp"

#include <galley/format/clip_stream.hpp>
#include <galley/pipeline/content_error.hpp>
#include <galley/pipeline/parallel.hpp>

#include <algorithm>
#include <bit>
#include <utility>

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
        pending_count_ += count;
        if (pending_count_ < 32) return;
        words_.push_back(static_cast<std::uint32_t>(pending_));
        pending_ >>= 32U;
        pending_count_ -= 32;
    }

    /// `value` fits 32 bits.
    void number(std::uint64_t value, unsigned order) {
        const std::uint64_t high = value >> order;
        const auto zeros = static_cast<unsigned>(high < 2 ? high : 1 + std::bit_width(high - 1));
        const unsigned width = width_after(zeros, order);
        const std::uint64_t rest = value - least_after(zeros, order);
        if (zeros + width < 32) {
            bits((2 * rest + 1) << zeros, zeros + 1 + width);
            return;
        }
        bits(0, zeros / 2);
        bits(std::uint64_t{1} << (zeros - zeros / 2), zeros - zeros / 2 + 1);
        bits(rest, width);
    }

    void number(std::uint32_t value, AdaptiveOrder& order) {
        number(value, order.order());
        order.learn(value);
    }

    void append(const BitWriter& other) {
        for (const std::uint32_t word : other.words_) bits(word, 32);
        bits(other.pending_, other.pending_count_);
    }

    std::vector<std::byte> finish() && {
        std::vector<std::byte> bytes(4 * words_.size() + (pending_count_ + 7) / 8);
        words_.push_back(static_cast<std::uint32_t>(pending_));
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            bytes[i] = static_cast<std::byte>(words_[i / 4] >> (8 * (i % 4)));
        }
        return bytes;
    }

private:
    std::vector<std::uint32_t> words_;
    std::uint64_t pending_ = 0;
    unsigned pending_count_ = 0;
};

/// 0, 1, 2, 3... for 0, -1, 1, -2... modulo 2^32.
std::uint32_t unsigned_of(std::int64_t value) {
    const auto bits = static_cast<std::uint32_t>(value);
    return (bits << 1U) ^ (0 - (bits >> 31U));
}

using TimePlace = std::span<const float>::iterator;

/// As `std::lower_bound`, for a time that is most often at `from` or just after it.
TimePlace find_time(TimePlace from, TimePlace end, float time) {
    for (int tries = 0; tries < 4; ++tries, ++from) {
        if (from == end || *from >= time) return from;
    }
    return std::lower_bound(from, end, time);
}

/// Every time that a track has a key at, once.
std::vector<float> times_of(std::span<const FittedTrack> tracks) {
    std::vector<float> times;
    std::vector<float> news;
    std::size_t sorted = 0;
    const auto settle = [&] {
        std::sort(times.begin(), times.end());
        times.erase(std::unique(times.begin(), times.end()), times.end());
        sorted = times.size();
    };
    for (const FittedTrack& track : tracks) {
        if (track.times.size() < 2) continue;
        // Tracks mostly share their times, so few are new.
        const std::span<const float> known = std::span(times).first(sorted);
        auto place = known.begin();
        news.clear();
        for (const float time : track.times) {
            place = find_time(place, known.end(), time);
            if (place == known.end() || *place != time) news.push_back(std::abs(time));
        }
        times.insert(times.end(), news.begin(), news.end());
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
    /// Carries on from the tracks `before`.
    TrackWriter(BitWriter& out, std::span<const float> times, std::size_t bone_count,
                std::span<const FittedTrack> before)
        : out_(out), times_(times), bone_count_(bone_count) {
        if (!before.empty()) next_id_ = id_of(before.back()) + 1;
        const auto keyed =
            std::find_if(before.rbegin(), before.rend(),
                         [](const FittedTrack& track) { return !track.parts.empty(); });
        if (keyed != before.rend()) step_code_ = keyed->parts.back().step_code;
    }

    void write(const FittedTrack& track) {
        out_.number(id_of(track) - std::exchange(next_id_, id_of(track) + 1), 0);
        out_.bits(track.times.empty() ? 1 : 0, 1);
        if (track.times.empty()) return;
        out_.number(track.times.size() - 1, count_order);
        if (track.times.size() > 1) {
            const auto stored = static_cast<format::Interpolation>(track.interpolation);
            out_.number(std::ranges::find(interpolations, stored) - interpolations.begin(), 0);
            write_key_times(track);
        }
        for (const Columns& part : track.parts) write(part);
    }

private:
    [[nodiscard]] std::size_t id_of(const FittedTrack& track) const {
        return static_cast<std::size_t>(track.property) * bone_count_ + track.target;
    }

    void write_key_times(const FittedTrack& track) {
        gaps_.clear();
        auto place = times_.begin();
        for (const float time : track.times) {
            const auto found = find_time(place, times_.end(), time);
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

    /// One component's misses under each series that has any.
    using Misses = std::array<std::uint32_t, 3>;

    static std::size_t slot_of(Series series) { return static_cast<std::size_t>(series) - 1; }

    /// Finds the misses of a component, and returns the series under which they are smallest.
    Series choose_series(const Columns& part, int column) {
        std::vector<Misses>& misses = misses_[column];
        misses.resize(part.at_rest[column] ? 0 : part.keys.size() - 1);
        if (part.at_rest[column]) return Series::at_rest;
        std::array<std::size_t, 3> sizes{};
        Predictor predictor(part.keys.front()[column]);
        for (std::size_t key = 1; key < part.keys.size(); ++key) {
            const std::int32_t value = part.keys[key][column];
            const auto try_series = [&](Series series) {
                const std::uint32_t miss =
                    unsigned_of(std::int64_t{value} - predictor.guess(series, gaps_[key]));
                misses[key - 1][slot_of(series)] = miss;
                sizes[slot_of(series)] += std::bit_width(miss | 1U);
            };
            try_series(Series::level);
            try_series(Series::sloped);
            try_series(Series::curved);
            predictor.learn(value, gaps_[key]);
        }
        return static_cast<Series>(std::ranges::min_element(sizes) - sizes.begin() + 1);
    }

    [[gnu::flatten]] void write(const Columns& part) {
        out_.number(unsigned_of(part.step_code - std::exchange(step_code_, part.step_code)),
                    step_order);
        std::array<Series, 4> series{};
        unsigned first_sizes = 0;
        unsigned moving = 0;
        for (int column = 0; column < part.count; ++column) {
            series[column] = choose_series(part, column);
            if (misses_[column].empty()) continue;
            first_sizes += std::bit_width(misses_[column].front().front());
            ++moving;
        }
        const bool has_many = part.keys.size() > 1;
        const unsigned first_order = moving == 0 ? 0 : first_sizes / moving;
        if (has_many) out_.number(first_order, size_order);
        for (int column = 0; column < part.count; ++column) {
            out_.bits(static_cast<std::uint64_t>(series[column]), has_many ? 2 : 1);
            if (series[column] == Series::at_rest) continue;
            out_.number(unsigned_of(part.keys.front()[column]), first_value_order);
            AdaptiveOrder order(first_order);
            for (const Misses& miss : misses_[column])
                out_.number(miss[slot_of(series[column])], order);
        }
    }

    BitWriter& out_;
    std::span<const float> times_;
    std::size_t bone_count_;
    std::size_t next_id_ = 0;
    int step_code_ = first_step_code;
    /// From each key of the present track to the one before, in places among the clip's times.
    std::vector<std::uint32_t> gaps_;
    std::array<std::vector<Misses>, 4> misses_;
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
    for (const std::size_t count : {times.size(), tracks.size() - held, held}) {
        out.number(count, count_order);
    }
    out.number(floats, total_order);
    write_times(out, times);

    const std::size_t grain = tracks.size() / (keys / 30'000 + 1) + 1;
    std::vector<BitWriter> pieces(range_count(tracks.size(), grain));
    parallel_ranges(tracks.size(), grain, [&](std::size_t begin, std::size_t end) {
        BitWriter piece;
        TrackWriter writer(piece, times, bone_count, tracks.first(begin));
        for (std::size_t i = begin; i < end; ++i) writer.write(tracks[i]);
        pieces[begin / grain] = std::move(piece);
    });
    for (const BitWriter& piece : pieces) out.append(piece);
    return std::move(out).finish();
}

}  // namespace galley::pipeline::animation
