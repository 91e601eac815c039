// Ranks the partitions of a block without encoding any. The colours are flattened onto the plane in
// which they spread most, where five sums tell how well a line fits any set of them.
#if defined(GALLEY_BC7_PARTITION_RANKING) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_BC7_PARTITION_RANKING
#undef GALLEY_BC7_PARTITION_RANKING
#else
#define GALLEY_BC7_PARTITION_RANKING
#endif

#include "search.hpp"
#include "statistics-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace galley::pipeline::codecs::bc7::HWY_NAMESPACE {

/// Sums of u, v, u*u, u*v and v*v.
using Moments = std::array<Float, 5>;

/// For each row of the block, the moments of each set of its four texels.
using RowMoments = std::array<std::array<Moments, 16>, 4>;

template <std::size_t channels>
HWY_INLINE Color<channels> normalized(Color<channels> axis) {
    const Float scale = all(1) / Sqrt(dot(axis, axis) + all(1e-12F));
    for (Float& value : axis) value *= scale;
    return axis;
}

template <std::size_t channels>
void sum_row_moments(const Texels<channels>& texels, const Spread<channels>& spread,
                     RowMoments& rows) {
    const Color<channels> first = normalized(principal_axis(spread.scatter));
    Color<channels> along;
    for (std::size_t c = 0; c < channels; ++c) along[c] = dot(spread.scatter[c], first);
    Matrix<channels> rest;
    for (std::size_t a = 0; a < channels; ++a) {
        for (std::size_t b = 0; b < channels; ++b)
            rest[a][b] = spread.scatter[a][b] - first[a] * along[b];
    }
    const Color<channels> second = normalized(principal_axis(rest));
    const Float mean_u = dot(spread.sum, first) * all(1.0F / 16);
    const Float mean_v = dot(spread.sum, second) * all(1.0F / 16);

    for (std::size_t y = 0; y < 4; ++y) {
        rows[y][0] = {};
        for (std::size_t x = 0; x < 4; ++x) {
            const Float u = dot(texels[y * 4 + x], first) - mean_u;
            const Float v = dot(texels[y * 4 + x], second) - mean_v;
            const Moments texel{u, v, u * u, u * v, v * v};
            const std::size_t bit = std::size_t{1} << x;
            for (std::size_t set = 0; set < bit; ++set) {
                for (std::size_t m = 0; m < texel.size(); ++m)
                    rows[y][bit + set][m] = rows[y][set][m] + texel[m];
            }
        }
    }
}

HWY_INLINE Moments moments_of(const RowMoments& rows, std::uint32_t set) {
    Moments sum;
    for (std::size_t m = 0; m < sum.size(); ++m) {
        sum[m] = (rows[0][set & 15U][m] + rows[1][set >> 4U & 15U][m]) +
                 (rows[2][set >> 8U & 15U][m] + rows[3][set >> 12U][m]);
    }
    return sum;
}

/// The squared error of a set of texels: their spread across their line, and the part of their
/// spread along it that rounding to an index costs.
HWY_INLINE Float estimate_error(const Moments& sums, Float share, Float rounding_loss) {
    const Float mean_u = sums[0] * share;
    const Float uu = sums[2] - sums[0] * mean_u;
    const Float uv = sums[3] - sums[1] * mean_u;
    const Float vv = sums[4] - sums[1] * sums[1] * share;
    const Float trace = uu + vv + all(1);
    return (uu * vv - uv * uv) / trace + trace * rounding_loss;
}

/// The `count` most promising of the first `choices` partitions, from the best.
template <std::size_t subsets>
std::array<Int, max_tries> rank_partitions(const RowMoments& rows, std::uint32_t choices,
                                           unsigned index_bits, std::size_t count) {
    // Found by trial, and lower than theory says: the fit that follows wins some of it back.
    const Float rounding_loss = all(index_bits == 2 ? 0.02F : 0.005F);
    const PartitionMasks<subsets>& masks = partition_masks<subsets>;
    const Moments whole = moments_of(rows, 0xffff);
    // Each error carries its partition's number in its lowest bits.
    const Int number_bits = all_int(63);
    std::array<Float, max_tries> best;
    for (Float& error : best) error = all(0x1p100F);

    for (std::uint32_t number = 0; number < choices; ++number) {
        Moments rest = whole;
        Float error = all(1);
        for (std::size_t s = 1; s < subsets; ++s) {
            const Moments sums = moments_of(rows, masks.members[s][number]);
            for (std::size_t m = 0; m < sums.size(); ++m) rest[m] -= sums[m];
            error += estimate_error(sums, all(masks.shares[s][number]), rounding_loss);
        }
        error += estimate_error(rest, all(masks.shares[0][number]), rounding_loss);
        error = BitCast(floats, AndNot(number_bits, BitCast(integers, error)) | all_int(number));
        for (Float& kept : std::span(best).first(count)) {
            const Float worse = Max(kept, error);
            kept = Min(kept, error);
            error = worse;
        }
    }
    std::array<Int, max_tries> numbers{};
    for (std::size_t i = 0; i < count; ++i) numbers[i] = BitCast(integers, best[i]) & number_bits;
    return numbers;
}

}  // namespace galley::pipeline::codecs::bc7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
