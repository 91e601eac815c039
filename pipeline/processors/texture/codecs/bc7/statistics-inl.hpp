// How a block's texels are grouped, and how the colours of each group spread.
#if defined(GALLEY_BC7_STATISTICS) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_BC7_STATISTICS
#undef GALLEY_BC7_STATISTICS
#else
#define GALLEY_BC7_STATISTICS
#endif

#include "lanes-inl.hpp"
#include "partition_masks.hpp"

HWY_BEFORE_NAMESPACE();
namespace galley::pipeline::codecs::bc7::HWY_NAMESPACE {

template <std::size_t subsets>
struct Partition {
    Int number;
    /// Bit i stands for texel i.
    Int anchors;
    std::array<Int, subsets> members;
    std::array<std::array<Mask, 16>, subsets> holds;

    /// `value` if the subset holds the texel, else 0.
    [[nodiscard]] HWY_INLINE Float only(std::size_t subset, std::size_t texel, Float value) const {
        if constexpr (subsets == 1) return value;
        return IfThenElseZero(holds[subset][texel], value);
    }

    /// The value for the texel's subset.
    [[nodiscard]] HWY_INLINE Float pick(std::size_t texel,
                                        const std::array<Float, subsets>& values) const {
        Float value = values[0];
        for (std::size_t s = 1; s < subsets; ++s)
            value = IfThenElse(holds[s][texel], values[s], value);
        return value;
    }
};

template <std::size_t subsets>
Partition<subsets> make_partition(Int number) {
    const PartitionMasks<subsets>& masks = partition_masks<subsets>;
    Partition<subsets> partition;
    partition.number = number;
    partition.anchors =
        subsets == 1 ? all_int(1) : GatherIndex(integers, masks.anchors.data(), number);
    partition.members[0] = all_int(0xffff);
    for (std::size_t s = 1; s < subsets; ++s) {
        partition.members[s] = GatherIndex(integers, masks.members[s].data(), number);
        partition.members[0] -= partition.members[s];
    }
    for (std::size_t s = 0; s < subsets; ++s) {
        for (std::size_t i = 0; i < 16; ++i)
            partition.holds[s][i] = has_bit(partition.members[s], i);
    }
    return partition;
}

template <std::size_t channels>
using Matrix = std::array<Color<channels>, channels>;

template <std::size_t channels>
struct Spread {
    Float count;
    Color<channels> sum;
    /// The covariance, times the square of `count`.
    Matrix<channels> scatter;
};

template <std::size_t channels, std::size_t subsets>
Spread<channels> measure_spread(const Texels<channels>& texels, const Partition<subsets>& partition,
                                std::size_t subset) {
    Float count = all(0);
    Color<channels> sum{};
    Matrix<channels> products{};
    for (std::size_t i = 0; i < 16; ++i) {
        count += partition.only(subset, i, all(1));
        for (std::size_t a = 0; a < channels; ++a) {
            const Float value = partition.only(subset, i, texels[i][a]);
            sum[a] += value;
            for (std::size_t b = 0; b <= a; ++b)
                products[a][b] = exact_mul_add(value, texels[i][b], products[a][b]);
        }
    }
    Spread<channels> spread{count, sum, {}};
    for (std::size_t a = 0; a < channels; ++a) {
        for (std::size_t b = 0; b <= a; ++b) {
            spread.scatter[a][b] = spread.scatter[b][a] = products[a][b] * count - sum[a] * sum[b];
        }
    }
    return spread;
}

/// The direction of the widest spread, by power iteration. It is no longer than 1.
template <std::size_t channels>
HWY_INLINE Color<channels> principal_axis(const Matrix<channels>& scatter) {
    Color<channels> axis = scatter[0];
    Float widest = scatter[0][0];
    for (std::size_t row = 1; row < channels; ++row) {
        const Mask wider = scatter[row][row] > widest;
        widest = Max(widest, scatter[row][row]);
        for (std::size_t c = 0; c < channels; ++c)
            axis[c] = IfThenElse(wider, scatter[row][c], axis[c]);
    }
    const Float scale = all(1.0F / channels) / Max(widest, all(1));
    for (int round = 0; round < 2; ++round) {
        Color<channels> previous;
        for (std::size_t c = 0; c < channels; ++c) previous[c] = axis[c] * scale;
        for (std::size_t c = 0; c < channels; ++c) axis[c] = dot(scatter[c], previous);
    }
    for (std::size_t c = 0; c < channels; ++c) axis[c] *= scale;
    return axis;
}

/// The channel that it pays most to give indices of its own: the one that leaves the other three
/// nearest to a line. The result is a block's rotation field.
inline Int best_rotation(const Matrix<4>& scatter) {
    Float least = all(0x1p100F);
    Int rotation = all_int(0);
    for (std::size_t alone = 0; alone < 4; ++alone) {
        Float trace = all(1);
        Float minors = all(0);
        for (std::size_t a = 0; a < 4; ++a) {
            if (a == alone) continue;
            trace += scatter[a][a];
            for (std::size_t b = 0; b < a; ++b) {
                if (b != alone)
                    minors += scatter[a][a] * scatter[b][b] - scatter[a][b] * scatter[a][b];
            }
        }
        // Where the channels are alike, alpha stays alone, and so is stored most exactly.
        const Float off_line = minors / trace - all(alone == 3 ? 1 : 0);
        rotation = choose(off_line < least, all_int((alone + 1) % 4), rotation);
        least = Min(least, off_line);
    }
    return rotation;
}

}  // namespace galley::pipeline::codecs::bc7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
