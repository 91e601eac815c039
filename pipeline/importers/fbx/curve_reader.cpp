#include "importers/fbx/curve_reader.hpp"

#include <cmath>

namespace galley::pipeline::fbx {

namespace {

/// The bits of `KeyAttrFlags`.
namespace flag {
constexpr std::uint32_t constant = 0x2;
constexpr std::uint32_t cubic = 0x8;
constexpr std::uint32_t constant_next = 0x100;
constexpr std::uint32_t tcb = 0x200;
constexpr std::uint32_t user = 0x400;
constexpr std::uint32_t flat_beside_equal = 0x1000;
constexpr std::uint32_t time_independent = 0x2000;
constexpr std::uint32_t no_overshoot = 0x4000;
constexpr std::uint32_t weighted_out = 0x1000000;
constexpr std::uint32_t weighted_next_in = 0x2000000;
}  // namespace flag

/// A key as either version stores it: with the shape of the segment that follows it.
struct StoredKey {
    double time = 0;
    double value = 0;
    std::uint32_t flags = 0;
    /// The slopes per second at the segment's ends. For automatic tangents they are biases in
    /// percent, and for TCB all three are tension, continuity and bias.
    std::array<double, 3> data{};
    double out_weight = Tangent{}.weight;
    double next_in_weight = Tangent{}.weight;

    [[nodiscard]] bool has(std::uint32_t bit) const noexcept { return (flags & bit) != 0; }
};

/// Newer text files print the bits of these floats as integers, since some pack two weights.
Array<float> read_key_data(const Record& curve, const Document& document) {
    constexpr std::string_view name = "KeyAttrDataFloat";
    const Record* record = curve.find(name);
    if (record == nullptr || record->source->encoding != Encoding::text ||
        document.version() < 7200) {
        return curve.array_of<float>(name);
    }
    Array<float> data;
    const Record* list = record->value_list();
    if (list == nullptr) return data;
    for (ValueReader values = list->values(); const std::optional<Value> value = values.next();) {
        data.push_back(value->kind == Value::Kind::integer
                           ? std::bit_cast<float>(static_cast<std::uint32_t>(value->integer))
                           : static_cast<float>(value->real));
    }
    return data;
}

/// Whether keys with these values and shapes stay level, wherever they fall in time.
bool is_level(std::span<const double> values, std::span<const float> data) {
    for (std::size_t i = 0; i + 1 < data.size(); i += 4) {
        if (data[i] != 0 || data[i + 1] != 0) return false;
    }
    return !values.empty() &&
           std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
}

std::vector<StoredKey> read_key_arrays(const Record& curve, const Document& document,
                                       LevelKeys level_keys) {
    const auto values = curve.array_of<double>("KeyValueFloat");
    const Array<float> data = read_key_data(curve, document);
    if (level_keys == LevelKeys::merge && is_level(values, data)) return {{.value = values[0]}};

    const auto times = curve.array_of<double>("KeyTime");
    const auto flags = curve.array_of<std::int32_t>("KeyAttrFlags");
    const auto run_lengths = curve.array_of<std::int32_t>("KeyAttrRefCount");
    if (times.size() != values.size() || flags.size() != run_lengths.size() ||
        data.size() < 4 * flags.size()) {
        curve.fail("has arrays whose lengths disagree");
    }

    std::vector<StoredKey> keys(times.size());
    std::size_t filled = 0;
    for (std::size_t run = 0; run < flags.size(); ++run) {
        StoredKey key{.flags = static_cast<std::uint32_t>(flags[run]),
                      .data = {data[4 * run], data[4 * run + 1], data[4 * run + 2]}};
        const auto weights = std::bit_cast<std::uint32_t>(data[4 * run + 2]);
        if (key.has(flag::weighted_out)) key.out_weight = (weights & 0xffffU) / 10000.0;
        if (key.has(flag::weighted_next_in)) key.next_in_weight = (weights >> 16U) / 10000.0;
        for (std::int32_t i = 0; i < run_lengths[run] && filled < keys.size(); ++i) {
            keys[filled++] = key;
        }
    }
    for (std::size_t i = 0; i < keys.size(); ++i) {
        keys[i].time = times[i];
        keys[i].value = values[i];
    }
    return keys;
}

/// Version 6 lists each key as a time, a value, and letters that announce further numbers.
class KeyList {
public:
    KeyList(const Record& list, double version)
        : list_(list), values_(list.values()), version_(version) {}

    std::vector<StoredKey> read() {
        std::vector<StoredKey> keys;
        while (const std::optional<Value> time = values_.next()) {
            StoredKey& key = keys.emplace_back(StoredKey{.time = time->real, .value = next().real});
            switch (next().integer) {
                case 'L': break;
                case 'C':
                    key.flags = flag::constant;
                    if (version_ >= 4004 && next().integer == 'n') key.flags |= flag::constant_next;
                    break;
                case 'U': read_cubic(key); break;
                default: list_.fail("has a key of an unknown kind");
            }
        }
        return keys;
    }

private:
    Value next() {
        const std::optional<Value> value = values_.next();
        if (!value) list_.fail("ends in the middle of a key");
        return *value;
    }

    void skip(int count) {
        for (int i = 0; i < count; ++i) next();
    }

    void read_cubic(StoredKey& key) {
        key.flags = flag::cubic | flag::time_independent | flag::no_overshoot;
        int weight_groups = 1;
        switch (next().integer) {
            case 's':
            case 'b':
                key.flags = flag::cubic | flag::user;
                key.data = {next().real, next().real};
                if (version_ == 4003) weight_groups = 0;
                break;
            case 'a':
                if (version_ <= 4004) weight_groups = 0;
                break;
            case 'p':
            case 'q':
                skip(2);
                if (version_ > 4004) weight_groups = 2;
                break;
            case 't':
                skip(3);
                weight_groups = 0;
                break;
            case 'd': skip(1); break;
            default: list_.fail("has a tangent of an unknown kind");
        }
        for (int group = 0; group < weight_groups; ++group) {
            const std::int64_t ends = next().integer;
            if (ends == 'a' || ends == 'r') key.out_weight = next().real;
            if (ends == 'a' || ends == 'l') key.next_in_weight = next().real;
        }
    }

    const Record& list_;
    ValueReader values_;
    double version_;
};

/// The straight line from a key to its neighbour, with the slope per second.
struct Chord {
    double slope = 0;
    double span = 0;
    double weight = 0;
};

using Neighbour = std::optional<Chord>;

/// Past 500 percent, a bias also steepens the tangent by the square of the excess.
double steepening(double bias) {
    const double excess = std::max(std::abs(bias) / 100 - 5, 0.0);
    return 40 * excess * excess;
}

double automatic_slope(const StoredKey& key, const Neighbour& before, const Neighbour& after,
                       double bias) {
    const auto is_flat = [](const Neighbour& chord) { return chord && chord->slope == 0; };
    if (key.has(flag::flat_beside_equal) && (is_flat(before) || is_flat(after))) return 0;
    if (key.has(flag::time_independent)) bias = 0;
    if (!before || !after) {
        if (key.has(flag::no_overshoot) || (!before && !after)) return 0;
        return (before ? before : after)->slope + std::copysign(steepening(bias), bias);
    }

    // The line through both neighbours or, if time counts, the plain mean of the two chords.
    const double share_after = after->span / (before->span + after->span);
    double slope =
        std::lerp(before->slope, after->slope, key.has(flag::time_independent) ? share_after : 0.5);
    const double pull = (bias > 0 ? after : before)->slope - slope;
    slope += pull * std::abs(bias) / 100 +
             std::copysign(steepening(bias), std::abs(pull) > 1e-5 ? pull : bias);
    if (!key.has(flag::no_overshoot)) return slope;

    for (const Chord& chord : {*before, *after}) {
        const double steepest = chord.weight > 0 ? chord.slope / chord.weight : 0;
        slope = std::clamp(slope, std::min(steepest, 0.0), std::max(steepest, 0.0));
    }
    return slope;
}

/// Kochanek and Bartels's tangent; `direction` is -1 for the incoming one and 1 for the outgoing.
double tcb_slope(const StoredKey& key, const Neighbour& before, const Neighbour& after,
                 double direction) {
    const auto [tension, continuity, bias] = key.data;
    const double sum = (1 + bias) * (1 + direction * continuity) * before.value_or(Chord{}).slope +
                       (1 - bias) * (1 - direction * continuity) * after.value_or(Chord{}).slope;
    return (1 - tension) * (before && after ? sum / 2 : sum);
}

Segment segment_of(const StoredKey& key) {
    if (!key.has(flag::constant)) return key.has(flag::cubic) ? Segment::cubic : Segment::linear;
    return key.has(flag::constant_next) ? Segment::hold_next : Segment::hold;
}

std::vector<Key> resolve_tangents(const std::vector<StoredKey>& stored, double ticks_per_second) {
    const auto chord_from = [&](std::size_t from, double weight) -> Neighbour {
        if (from + 1 >= stored.size() || stored[from + 1].time == stored[from].time) return {};
        const double span = (stored[from + 1].time - stored[from].time) / ticks_per_second;
        return Chord{(stored[from + 1].value - stored[from].value) / span, span, weight};
    };
    std::vector<Key> keys;
    keys.reserve(stored.size());
    Tangent next_in;
    for (std::size_t i = 0; i < stored.size(); ++i) {
        const StoredKey& key = stored[i];
        const Neighbour before = i > 0 ? chord_from(i - 1, next_in.weight) : std::nullopt;
        const Neighbour after = chord_from(i, key.out_weight);
        const Segment segment = segment_of(key);
        Tangent in = next_in;
        Tangent out{key.data[0], key.out_weight};
        next_in = {key.data[1], key.next_in_weight};
        if (segment != Segment::cubic) {
            out = next_in = {segment == Segment::linear && after ? after->slope : 0};
        } else if (key.has(flag::tcb)) {
            in.slope = tcb_slope(key, before, after, -1);
            out.slope = tcb_slope(key, before, after, 1);
            next_in = {};
        } else if (!key.has(flag::user)) {
            const bool is_even = -in.slope == out.slope;
            out.slope = automatic_slope(key, before, after, out.slope);
            in.slope = is_even ? out.slope : automatic_slope(key, before, after, -in.slope);
        }
        in.slope /= ticks_per_second;
        out.slope /= ticks_per_second;
        keys.push_back({key.time, key.value, segment, in, out});
    }
    return keys;
}

Extrapolation read_extrapolation(const Record& curve, const std::string& end) {
    using Mode = Extrapolation::Mode;
    const Record* record = curve.find(end + "-Extrapolation");
    if (record == nullptr) record = curve.find(end + "_Extrapolation");
    if (record == nullptr) return {};
    const double letter = record->number_of("Type", 'C');
    const double count = std::floor(record->number_of("Repetition", -1));
    if (letter == 'K') return {Mode::slope};
    if (letter == 'R') return {Mode::repeat, count};
    if (letter == 'M') return {Mode::mirror, count};
    return {letter == 'A' ? Mode::accumulate : Mode::hold, count};
}

}  // namespace

Curve read_curve(const Record& record, const Document& document, LevelKeys level_keys) {
    const Record* list = record.find("Key");
    std::vector<StoredKey> keys = list != nullptr
                                      ? KeyList(*list, record.number_of("KeyVer", 4005)).read()
                                      : read_key_arrays(record, document, level_keys);
    for (const StoredKey& key : keys) {
        if (!std::isfinite(key.time) || !std::isfinite(key.value)) {
            record.fail("has a key that is not a finite number");
        }
    }
    // A key that is out of order becomes a jump.
    for (std::size_t i = 1; i < keys.size(); ++i)
        keys[i].time = std::max(keys[i].time, keys[i - 1].time);
    return {resolve_tangents(keys, document.ticks_per_second()), read_extrapolation(record, "Pre"),
            read_extrapolation(record, "Post")};
}

}  // namespace galley::pipeline::fbx
