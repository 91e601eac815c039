#include "processors/animation/clip_encoder.hpp"

#include "processors/animation/bit_writer.hpp"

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

/// 0, 1, 2, 3... for 0, -1, 1, -2... modulo 2^32.
std::uint32_t unsigned_of(std::int64_t value) {
    const auto bits = static_cast<std::uint32_t>(value);
    return (bits << 1U) ^ (0 - (bits >> 31U));
}

using TimePlace = std::span<const float>::iterator;

/// As `std::lower_bound`, for a time that is most often at `from` or just after it.
TimePlace find_time(TimePlace from, TimePlace end, float time) {
    for (int tries = 0; tries < 8; ++tries, ++from) {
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
    std::vector<std::pair<std::size_t, std::uint32_t>> sizes;
    for (const std::uint32_t tried : {30U, 24U, 25U, 60U, 48U, 50U, 120U, 1000U, 0U})
        sizes.emplace_back(size_at(tried), tried);
    const std::uint32_t rate =
        std::ranges::min(sizes, {}, [](const auto& entry) { return entry.first; }).second;
    out.number(rate, rate_order);
    AdaptiveOrder order(0);
    misses_at(rate, [&](std::uint32_t skipped, std::uint32_t miss) {
        if (rate != 0) out.number(skipped, 0);
        out.number(miss, order.order());
        order.learn(miss);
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
        out_.numbers(gaps_.size(), [&](BitCursor& out) {
            for (std::size_t key = 0; key < gaps_.size(); ++key)
                out.number(gaps_[key] - (key == 0 || jumps ? 0 : 1), order);
        });
    }

    /// The series under which a component's misses are smallest. Of a long track, stretches that
    /// make up a sixteenth stand for the whole.
    [[nodiscard]] Series choose_series(const Columns& part, int column) const {
        constexpr std::size_t most_tried = 512;
        constexpr std::size_t stretch = 32;
        if (part.at_rest[column]) return Series::at_rest;
        const std::size_t count = part.keys.size();
        const std::size_t stride = count <= most_tried ? count : 16 * stretch;
        std::array<std::size_t, 3> sizes{};
        for (std::size_t first = 0; first < count; first += stride) {
            Predictor predictor(part.keys[first][column]);
            const std::size_t end = count <= most_tried ? count : std::min(count, first + stretch);
            for (std::size_t key = first + 1; key < end; ++key) {
                const std::int64_t value = part.keys[key][column];
                const auto size_under = [&](Series series) {
                    return std::bit_width(unsigned_of(value - predictor.guess(series, gaps_[key])) |
                                          1U);
                };
                sizes[0] += size_under(Series::level);
                sizes[1] += size_under(Series::sloped);
                sizes[2] += size_under(Series::curved);
                predictor.learn(part.keys[key][column], gaps_[key]);
            }
        }
        return static_cast<Series>(std::ranges::min_element(sizes) - sizes.begin() + 1);
    }

    [[gnu::flatten]] void write_column(const Columns& part, int column, unsigned first_order) {
        const Series series = choose_series(part, column);
        out_.bits(static_cast<std::uint64_t>(series), part.keys.size() > 1 ? 2 : 1);
        if (series == Series::at_rest) return;
        out_.number(unsigned_of(part.keys.front()[column]), first_value_order);

        const std::span keys = part.keys;
        const std::span gaps = gaps_;
        out_.numbers(keys.size(), [=](BitCursor& out) {
            AdaptiveOrder order(first_order);
            Predictor predictor(keys.front()[column]);
            for (std::size_t key = 1; key < keys.size(); ++key) {
                const std::int32_t value = keys[key][column];
                const std::uint32_t gap = gaps[key];
                out.number(unsigned_of(std::int64_t{value} - predictor.guess(series, gap)), order);
                predictor.learn(value, gap);
            }
        });
    }

    void write(const Columns& part) {
        out_.number(unsigned_of(part.step_code - std::exchange(step_code_, part.step_code)),
                    step_order);
        unsigned first_order = 0;
        if (part.keys.size() > 1) {
            unsigned moving = 0;
            for (int column = 0; column < part.count; ++column) {
                if (part.at_rest[column]) continue;
                first_order += std::bit_width(
                    unsigned_of(std::int64_t{part.keys[1][column]} - part.keys[0][column]));
                ++moving;
            }
            first_order /= std::max(moving, 1U);
            out_.number(first_order, size_order);
        }
        for (int column = 0; column < part.count; ++column) write_column(part, column, first_order);
    }

    BitWriter& out_;
    std::span<const float> times_;
    std::size_t bone_count_;
    std::size_t next_id_ = 0;
    int step_code_ = first_step_code;
    /// From each key of the present track to the one before, in places among the clip's times.
    std::vector<std::uint32_t> gaps_;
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
    return out.finish();
}

}  // namespace galley::pipeline::animation
