#include "clip_reader.hpp"

#include "bit_reader.hpp"
#include "pose_values.hpp"

#include <galley/format/clip_stream.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace galley::detail {

namespace {

using namespace format::clip_stream;
using namespace format::lanes;
using format::Interpolation;
using format::TrackProperty;

ClipTotals read_totals(BitReader& bits) noexcept {
    return {bits.number(count_order), bits.number(count_order), bits.number(count_order),
            bits.number(total_order)};
}

/// What to add to a guess, modulo 2^32.
std::uint32_t read_miss(BitReader& bits, AdaptiveOrder& misses) noexcept {
    const std::uint32_t number = bits.number(misses.order());
    misses.learn(number);
    return static_cast<std::uint32_t>(signed_of(number));
}

/// Every `stride`th float from `first`, one for each key.
struct Column {
    float* first;
    std::size_t stride;
};

/// Turns each of `count` keys, which holds a turn from `rest`, into a rotation that is the short
/// way from the one before.
void turns_to_rotations(const float* rest_rotation, float* keys, std::size_t count) noexcept {
    const Lanes rest = unit_rotation(load4(rest_rotation));
    Lanes previous = rest;
    for (float* key = keys; key != keys + 4 * count; key += 4) {
        previous = on_side_of(previous, turned(rest, load3(key)));
        store4(key, previous);
    }
}

class ClipReader {
public:
    ClipReader(std::span<const std::byte> stream, const ModelAnimation& model,
               const ClipStorage& storage) noexcept
        : bits_(stream), model_(model), free_(storage) {}

    bool read() noexcept {
        read_totals(bits_);

        if (!read_times()) return false;
        const std::uint64_t bone_count = model_.bones().size();
        for (std::uint64_t id = 0; !free_.tracks.empty() || !free_.held.empty(); ++id) {
            id += bits_.number(0);
            if (bone_count == 0 || id >= 4 * bone_count + model_.rest_weights().size()) {
                return false;
            }
            const std::uint64_t property = std::min<std::uint64_t>(id / bone_count, 4);
            const Track track{.target = static_cast<std::uint32_t>(id - property * bone_count),
                              .property = static_cast<TrackProperty>(property)};
            if (!(bits_.bits(1) != 0 ? add_held(track) : add_track(track))) return false;
        }
        return !bits_.failed() && free_.floats.empty();
    }

private:
    bool read_times() noexcept {
        const std::uint32_t rate = bits_.number(rate_order);
        AdaptiveOrder misses(0);
        std::uint32_t frame = 0;
        float previous = 0;
        for (float& time : free_.times) {
            auto expected = std::bit_cast<std::uint32_t>(previous);
            if (rate != 0) {
                frame += static_cast<std::uint32_t>(signed_of(bits_.number(0)));
                expected = frame_time_bits(frame++, rate);
            }
            time = std::bit_cast<float>(expected + read_miss(bits_, misses));
            if (!std::isfinite(time) || time < previous) return false;
            previous = time;
        }
        return true;
    }

    bool add_held(const Track& track) noexcept {
        if (free_.held.empty() || track.target >= 1U << 29U) return false;
        free_.held.front() = track.target * 8 + static_cast<std::uint32_t>(track.property);
        free_.held = free_.held.subspan(1);
        return true;
    }

    bool add_track(Track track) noexcept {
        const std::uint64_t key_count = std::uint64_t{bits_.number(count_order)} + 1;
        if (key_count > 1) {
            const std::uint32_t code = bits_.number(0);
            if (code >= interpolations.size() || key_count > free_.gaps.size()) return false;
            track.interpolation = interpolations[code];
        }
        const std::uint64_t size =
            key_count * (1 + width_of(track.property) * values_per_key(track.interpolation));
        if (free_.tracks.empty() || size > free_.floats.size()) return false;
        const std::span<float> times = free_.floats.first(key_count);
        float* const values = times.data() + key_count;
        free_.floats = free_.floats.subspan(size);
        if (!read_key_times(times, track.interpolation == Interpolation::cubic) ||
            !read_values(track, values))
            return false;
        track.times = times;
        track.first_value = values;
        free_.tracks.front() = track;
        free_.tracks = free_.tracks.subspan(1);
        return true;
    }

    bool read_key_times(std::span<float> times, bool cubic) noexcept {
        key_count_ = static_cast<std::uint32_t>(times.size());
        times.front() = 0;
        if (key_count_ == 1) return true;
        const auto time_count = static_cast<std::uint32_t>(free_.times.size());
        const std::uint32_t least_gap = 1 - bits_.bits(1);
        const bool has_all = !cubic && least_gap == 1 && key_count_ == time_count;
        const unsigned order = gap_order(time_count, key_count_);
        std::uint64_t place = 0;
        for (std::uint32_t key = 0; key < key_count_; ++key) {
            const std::uint64_t gap =
                std::uint64_t{has_all ? 0 : bits_.number(order)} + (key == 0 ? 0 : least_gap);
            place += gap;
            if (place >= time_count) return false;
            free_.gaps[key] = static_cast<std::uint32_t>(gap);
            times[key] = free_.times[place];
        }
        return true;
    }

    bool read_values(const Track& track, float* values) noexcept {
        const std::size_t width = width_of(track.property);
        const float* rest = rest_value(model_, track.property, track.target);
        constexpr format::Quaternion zeros{};
        if (holds_turns(track.property, track.interpolation)) {
            if (!read_columns({values, width}, 3, zeros.data())) return false;
            turns_to_rotations(rest, values, key_count_);
            return true;
        }
        if (track.interpolation != Interpolation::cubic) {
            return read_columns({values, width}, width, rest);
        }
        if (!read_columns({values + width, 3 * width}, width, rest) ||
            !read_columns({values, 3 * width}, width, zeros.data()) ||
            !read_columns({values + 2 * width, 3 * width}, width, zeros.data())) {
            return false;
        }
        // The stream holds how much each out-tangent differs from its in-tangent.
        for (float* key = values; key != values + 3 * width * key_count_; key += 3 * width) {
            for (std::size_t i = 0; i < width; ++i) key[2 * width + i] += key[i];
        }
        return true;
    }

    bool read_columns(Column first, std::size_t count, const float* rest) noexcept {
        step_code_ += signed_of(bits_.number(step_order));
        const std::uint32_t order = key_count_ > 1 ? bits_.number(size_order) : 0;
        if (step_code_ < min_step_code || step_code_ > max_step_code || order > 32) return false;
        for (std::size_t i = 0; i < count; ++i) {
            read_column({first.first + i, first.stride}, rest[i], AdaptiveOrder(order));
        }
        return true;
    }

    [[gnu::flatten]] void read_column(Column column, float rest, AdaptiveOrder misses) noexcept {
        const auto series = static_cast<Series>(bits_.bits(key_count_ > 1 ? 2 : 1));
        if (series == Series::at_rest) {
            for (std::size_t key = 0; key < key_count_; ++key)
                column.first[key * column.stride] = rest;
            return;
        }
        const float step = step_of(static_cast<int>(step_code_));
        const std::int32_t first = signed_of(bits_.number(first_value_order));
        *column.first = static_cast<float>(first) * step;
        if (key_count_ == 1) return;
        // Copies of the members can stay in registers.
        BitReader bits = bits_;
        Predictor predictor(first);
        for (const std::uint32_t gap : free_.gaps.subspan(1, key_count_ - 1)) {
            const auto value =
                static_cast<std::int32_t>(predictor.guess(series, gap) + read_miss(bits, misses));
            predictor.learn(value, gap);
            column.first += column.stride;
            *column.first = static_cast<float>(value) * step;
        }
        bits_ = bits;
    }

    BitReader bits_;
    const ModelAnimation& model_;
    /// What is still to fill.
    ClipStorage free_;
    std::int64_t step_code_ = first_step_code;
    /// Of the track being read.
    std::uint32_t key_count_ = 0;
};

}  // namespace

std::optional<ClipTotals> read_totals(std::span<const std::byte> stream) noexcept {
    BitReader bits(stream);
    const ClipTotals totals = read_totals(bits);
    // A track takes a byte at least, and a time, a held value or a key (of up to 13 floats) a bit.
    const std::uint64_t needed =
        std::uint64_t{totals.times} + 8 * std::uint64_t{totals.tracks} + totals.held;
    if (bits.failed() || totals.times > max_times || needed + totals.floats / 13 > bits.size()) {
        return std::nullopt;
    }
    return totals;
}

bool read_clip(std::span<const std::byte> stream, const ModelAnimation& model,
               const ClipStorage& storage) noexcept {
    return ClipReader(stream, model, storage).read();
}

}  // namespace galley::detail
