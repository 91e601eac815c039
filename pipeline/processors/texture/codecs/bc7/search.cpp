#include "search.hpp"

#include <algorithm>
#include <bit>
#include <vector>

// Each target is one more compilation of this file, so there are only those that pay.
#if defined(__x86_64__)
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_EMU128 | HWY_SCALAR))
#else
#define HWY_COMPILE_ONLY_STATIC
#endif
// Highway's assertions and its dispatch are in libhwy, whose start-up would slow every build.
#undef HWY_IS_DEBUG_BUILD
#define HWY_IS_DEBUG_BUILD 0

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bc7/search.cpp"
#include <hwy/foreach_target.h>

#include "packing-inl.hpp"
#include "partition_ranking-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace galley::pipeline::codecs::bc7::HWY_NAMESPACE {

namespace {

/// As many blocks as there are lanes, and the best encoding of each that a search has found.
class Batch {
public:
    /// Spare lanes repeat the last block.
    explicit Batch(std::span<Candidate* const> blocks) : blocks_(blocks) {
        HWY_ALIGN std::array<float, lane_count> errors;
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            const Candidate& block = *blocks[std::min(lane, blocks.size() - 1)];
            errors[lane] = block.error;
            for (std::size_t i = 0; i < 16; ++i)
                packed_[i][lane] = std::bit_cast<std::int32_t>(block.texels[i]);
        }
        error_ = Load(floats, errors.data());
    }

    template <std::size_t channels>
    [[nodiscard]] Texels<channels> texels() const {
        Texels<channels> texels;
        for (std::size_t i = 0; i < 16; ++i) {
            const Int packed = Load(integers, packed_[i].data());
            for (std::size_t c = 0; c < channels; ++c) {
                texels[i][c] = ConvertTo(floats, ShiftRightSame(packed, 8 * c) & all_int(255));
            }
        }
        return texels;
    }

    [[nodiscard]] bool gains_from(Float error) const { return !AllFalse(floats, error < error_); }

    void keep_better(Float error, const Words& words) {
        for (std::size_t i = 0; i < words.size(); ++i)
            words_[i] = choose(error < error_, words[i], words_[i]);
        error_ = Min(error_, error);
    }

    void store() const {
        HWY_ALIGN std::array<float, lane_count> errors;
        HWY_ALIGN std::array<Lanes, 4> words;
        Store(error_, floats, errors.data());
        for (std::size_t i = 0; i < words.size(); ++i) Store(words_[i], integers, words[i].data());
        for (std::size_t lane = 0; lane < blocks_.size(); ++lane) {
            Candidate& block = *blocks_[lane];
            // With no branch, as nothing predicts which blocks gain.
            const std::uint32_t gained = errors[lane] < block.error ? ~0U : 0;
            for (std::size_t i = 0; i < words.size(); ++i)
                block.words[i] ^= (block.words[i] ^ words[i][lane]) & gained;
            block.error = errors[lane];
        }
    }

private:
    using Lanes = std::array<std::int32_t, lane_count>;

    HWY_ALIGN std::array<Lanes, 16> packed_;
    Float error_;
    Words words_{};
    std::span<Candidate* const> blocks_;
};

using ModeNumbers = std::initializer_list<std::size_t>;

template <std::size_t channels, std::size_t subsets>
void try_modes(Batch& batch, const Texels<channels>& texels, Int partition_number,
               ModeNumbers numbers, const Effort& effort) {
    const Partition<subsets> partition = make_partition<subsets>(partition_number);
    const LineFitter<channels, subsets> fitter(texels, partition);
    for (const std::size_t number : numbers) {
        const Mode& mode = modes[number];
        const bool implied_alpha = channels == 3 && mode.alpha_bits != 0;
        const Fit<channels, subsets> fit =
            fitter.fit({mode.color_bits, mode.parity, mode.index_bits, implied_alpha}, effort);
        if (batch.gains_from(fit.error)) batch.keep_better(fit.error, pack(number, partition, fit));
    }
}

template <std::size_t channels>
Spread<channels> spread_of(const Texels<channels>& texels) {
    return measure_spread(texels, make_partition<1>(all_int(0)), 0);
}

void try_rotation(Batch& batch, const Texels<4>& texels, Int rotation, const Effort& effort) {
    Texels<3> colors;
    Texels<1> lone;
    for (std::size_t i = 0; i < 16; ++i) {
        lone[i][0] = texels[i][3];
        for (std::size_t c = 0; c < 3; ++c) {
            const Mask trades = RebindMask(floats, rotation == all_int(c + 1));
            colors[i][c] = IfThenElse(trades, texels[i][3], texels[i][c]);
            lone[i][0] = IfThenElse(trades, texels[i][c], lone[i][0]);
        }
    }
    const Partition<1> whole = make_partition<1>(all_int(0));
    const LineFitter<3, 1> color_fitter(colors, whole);
    const LineFitter<1, 1> lone_fitter(lone, whole);
    for (const SplitMode mode : {SplitMode{5, false}, SplitMode{4, false}, SplitMode{4, true}}) {
        const Fit<3, 1> color = color_fitter.fit(mode.color(), effort);
        if (!batch.gains_from(color.error)) continue;
        const Fit<1, 1> alone = lone_fitter.fit(mode.lone_channel(), effort);
        const Float error = color.error + alone.error;
        if (batch.gains_from(error))
            batch.keep_better(error, pack_split(mode, rotation, whole, color, alone));
    }
}

void search_lone_channel(Batch& batch, bool opaque, const Effort& effort) {
    const Texels<4> texels = batch.texels<4>();
    if (effort.tries == 1)
        return try_rotation(batch, texels, best_rotation(spread_of(texels).scatter), effort);
    for (std::uint32_t rotation = opaque ? 1 : 0; rotation < 4; ++rotation) {
        try_rotation(batch, texels, all_int(rotation), effort);
    }
}

/// Each group of modes shares one ranking of the partitions, which is made for its first.
template <std::size_t channels, std::size_t subsets>
void search_partitions(Batch& batch, std::initializer_list<ModeNumbers> groups,
                       const Effort& effort) {
    const Texels<channels> texels = batch.texels<channels>();
    RowMoments rows;
    sum_row_moments(texels, spread_of(texels), rows);
    // The first half of the two-subset table has the plain edges.
    const std::uint32_t most_choices = effort.thorough || subsets == 3 ? 64 : 32;
    for (const ModeNumbers numbers : groups) {
        const Mode& mode = modes[*numbers.begin()];
        const std::uint32_t choices = std::min(1U << mode.partition_bits, most_choices);
        const auto ranked = rank_partitions<subsets>(rows, choices, mode.index_bits, effort.tries);
        for (std::size_t i = 0; i < effort.tries; ++i)
            try_modes<channels, subsets>(batch, texels, ranked[i], numbers, effort);
    }
}

void search_batch(Batch& batch, const SearchOptions& options) {
    const auto& [search, opaque, effort] = options;
    switch (search) {
        case Search::one_line:
            if (opaque) return try_modes<3, 1>(batch, batch.texels<3>(), all_int(0), {6}, effort);
            return try_modes<4, 1>(batch, batch.texels<4>(), all_int(0), {6}, effort);
        case Search::lone_channel: return search_lone_channel(batch, opaque, effort);
        case Search::lone_alpha: return try_rotation(batch, batch.texels<4>(), all_int(0), effort);
        case Search::two_subsets:
            if (!opaque) return search_partitions<4, 2>(batch, {{7}}, effort);
            if (effort.thorough) return search_partitions<3, 2>(batch, {{1, 3}}, effort);
            return search_partitions<3, 2>(batch, {{1}}, effort);
        case Search::three_subsets: return search_partitions<3, 3>(batch, {{0}, {2}}, effort);
    }
}

void improve(const SearchOptions& options, std::span<Candidate* const> blocks) {
    for (std::size_t first = 0; first < blocks.size(); first += lane_count) {
        Batch batch(blocks.subspan(first, std::min(lane_count, blocks.size() - first)));
        search_batch(batch, options);
        batch.store();
    }
}

}  // namespace

}  // namespace galley::pipeline::codecs::bc7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley::pipeline::codecs::bc7 {

std::span<const SimdTarget> simd_targets() {
    static const std::vector<SimdTarget> targets = [] {
        std::vector<SimdTarget> found;
#if (HWY_TARGETS & ~HWY_STATIC_TARGET) & HWY_AVX3
        if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
            __builtin_cpu_supports("avx512bw")) {
            found.push_back({"AVX-512", N_AVX3::improve});
        }
#endif
#if (HWY_TARGETS & ~HWY_STATIC_TARGET) & HWY_AVX2
        if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
            __builtin_cpu_supports("bmi2")) {
            found.push_back({"AVX2", N_AVX2::improve});
        }
#endif
        found.push_back({"baseline", HWY_STATIC_DISPATCH(improve)});
        return found;
    }();
    return targets;
}

}  // namespace galley::pipeline::codecs::bc7
#endif
