// Finds the endpoints and the indices of each subset, for any mode.
#if defined(GALLEY_BC7_LINE_FIT) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_BC7_LINE_FIT
#undef GALLEY_BC7_LINE_FIT
#else
#define GALLEY_BC7_LINE_FIT
#endif

#include "modes.hpp"
#include "search.hpp"
#include "statistics-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace galley::pipeline::codecs::bc7::HWY_NAMESPACE {

/// What a mode allows a line.
struct Precision {
    unsigned endpoint_bits = 0;
    Parity parity = Parity::none;
    unsigned index_bits = 0;
    /// Both parity bits must be 1, so that an alpha of 255 comes out exactly.
    bool odd = false;

    [[nodiscard]] constexpr float last_index() const {
        return static_cast<float>((1U << index_bits) - 1);
    }
};

template <std::size_t channels>
struct Endpoint {
    Color<channels> stored;
    Float parity;
    Color<channels> decoded;
};

template <std::size_t channels>
using Line = std::array<Endpoint<channels>, 2>;

using PerTexel = std::array<Float, 16>;

template <std::size_t channels, std::size_t subsets>
struct Fit {
    std::array<Line<channels>, subsets> lines;
    PerTexel indices;
    /// The sum of squares, exactly as a decoder will have it.
    Float error;
};

HWY_INLINE Float weight_of(Float index, const Precision& precision) {
    return nearest(index * all(64 / precision.last_index()));
}

/// The endpoint with this parity bit that is nearest to `ideal`.
template <std::size_t channels>
HWY_INLINE Endpoint<channels> quantize(const Color<channels>& ideal, const Precision& precision,
                                       Float parity) {
    const bool has_parity = precision.parity != Parity::none;
    const float step = has_parity ? 2 : 1;
    const auto stored_levels = static_cast<float>(1U << precision.endpoint_bits);
    const float levels = stored_levels * step;
    // A decoder repeats the top bits below the stored ones.
    const float widening = 256 / levels + 256 / (levels * levels);
    Endpoint<channels> endpoint;
    endpoint.parity = parity;
    for (std::size_t c = 0; c < channels; ++c) {
        const Float scaled = ideal[c] * all((levels - 1) / (255 * step)) - parity * all(0.5F);
        endpoint.stored[c] = nearest(clamp(scaled, stored_levels - 1));
        endpoint.decoded[c] =
            Floor(exact_mul_add(endpoint.stored[c], all(step), parity) * all(widening));
    }
    return endpoint;
}

template <std::size_t channels>
HWY_INLINE void replace_where(Mask mask, const Endpoint<channels>& with,
                              Endpoint<channels>& endpoint) {
    endpoint.parity = IfThenElse(mask, with.parity, endpoint.parity);
    for (std::size_t c = 0; c < channels; ++c) {
        endpoint.stored[c] = IfThenElse(mask, with.stored[c], endpoint.stored[c]);
        endpoint.decoded[c] = IfThenElse(mask, with.decoded[c], endpoint.decoded[c]);
    }
}

/// The least-squares line for given indices. Missing its ends by `a` and `b` adds the error
/// `first_cost * a^2 + second_cost * (b + coupling * a)^2`.
template <std::size_t channels>
struct IdealLine {
    Color<channels> first;
    Color<channels> second;
    Float first_cost;
    Float second_cost;
    Float coupling;
};

/// Tries each pair of parity bits. The second endpoint makes up for the rounding of the first.
template <std::size_t channels>
HWY_INLINE Line<channels> quantize_line(const IdealLine<channels>& ideal,
                                        const Precision& precision) {
    const int first_parity = precision.odd ? 1 : 0;
    const int last_parity = precision.parity == Parity::none ? 0 : 1;
    const bool shared = precision.parity != Parity::per_endpoint;
    Line<channels> best{};
    Float least = all(0x1p100F);
    for (int parity = first_parity; parity <= last_parity; ++parity) {
        const Endpoint<channels> first = quantize(ideal.first, precision, all(parity));
        Color<channels> miss;
        Color<channels> wanted;
        for (std::size_t c = 0; c < channels; ++c) {
            miss[c] = first.decoded[c] - ideal.first[c];
            wanted[c] = ideal.second[c] - miss[c] * ideal.coupling;
        }
        const Float first_error = dot(miss, miss) * ideal.first_cost;
        for (int other = shared ? parity : first_parity; other <= (shared ? parity : 1); ++other) {
            const Endpoint<channels> second = quantize(wanted, precision, all(other));
            for (std::size_t c = 0; c < channels; ++c) miss[c] = second.decoded[c] - wanted[c];
            const Float error = first_error + dot(miss, miss) * ideal.second_cost;
            const Mask better = error < least;
            least = Min(least, error);
            replace_where(better, first, best[0]);
            replace_where(better, second, best[1]);
        }
    }
    return best;
}

/// Fits lines to the subsets of one partition, at as many precisions as are asked for.
template <std::size_t channels, std::size_t subsets>
class LineFitter {
public:
    /// Both must outlive it.
    LineFitter(const Texels<channels>& texels, const Partition<subsets>& partition)
        : texels_(texels), partition_(partition) {
        for (std::size_t s = 0; s < subsets; ++s) place_on_axis(s);
    }

    [[nodiscard]] HWY_NOINLINE Fit<channels, subsets> fit(const Precision& precision,
                                                          const Effort& effort) const {
        // With few indices, the best ends lie a little inside the outermost texels.
        const float inset = 0.1F * static_cast<float>(4 - precision.index_bits);
        const float last = precision.last_index();
        Fit<channels, subsets> fit;
        for (std::size_t i = 0; i < 16; ++i)
            fit.indices[i] = nearest(places_[i] * all(last + 2 * inset) - all(inset));
        for (int round = 1; round <= effort.rounds; ++round) {
            PerTexel weights;
            for (std::size_t i = 0; i < 16; ++i) weights[i] = weight_of(fit.indices[i], precision);
            for (std::size_t s = 0; s < subsets; ++s)
                fit.lines[s] = quantize_line(solve(s, weights), precision);
            if (effort.thorough && round == effort.rounds) {
                choose_indices<true>(precision, fit);
            } else {
                choose_indices<false>(precision, fit);
            }
        }
        return fit;
    }

private:
    using PerSubset = std::array<Float, subsets>;

    void place_on_axis(std::size_t subset) {
        const Spread<channels> spread = measure_spread(texels_, partition_, subset);
        counts_[subset] = spread.count;
        sums_[subset] = spread.sum;
        const Color<channels> axis = principal_axis(spread.scatter);
        PerTexel along;
        // No texel lies further from 0 along an axis than this.
        const Float far = all(1024);
        Float low = far;
        Float high = Neg(far);
        for (std::size_t i = 0; i < 16; ++i) {
            along[i] = dot(texels_[i], axis);
            const Mask held = partition_.holds[subset][i];
            low = subsets == 1 ? Min(low, along[i]) : IfThenElse(held, Min(low, along[i]), low);
            high = subsets == 1 ? Max(high, along[i]) : IfThenElse(held, Max(high, along[i]), high);
        }
        const Float scale = all(1) / Max(high - low, all(1e-6F));
        for (std::size_t i = 0; i < 16; ++i) {
            const Float place = (along[i] - low) * scale;
            places_[i] =
                subset == 0 ? place : IfThenElse(partition_.holds[subset][i], place, places_[i]);
        }
    }

    [[nodiscard]] HWY_INLINE IdealLine<channels> solve(std::size_t subset,
                                                       const PerTexel& weights) const {
        Float sum = all(0);
        Float squares = all(0);
        Color<channels> weighted{};
        for (std::size_t i = 0; i < 16; ++i) {
            const Float weight = partition_.only(subset, i, weights[i]);
            sum += weight;
            squares = exact_mul_add(weight, weight, squares);
            for (std::size_t c = 0; c < channels; ++c)
                weighted[c] = exact_mul_add(weight, texels_[i][c], weighted[c]);
        }
        const Float count = counts_[subset];
        const Float spread = count * squares - sum * sum;
        // Where all the weights are equal the slope comes out as 0, and the line is the mean.
        const Float per_spread = all(1) / Max(spread, all(1));
        const Float per_count = all(1) / count;
        const Float per_squares = all(1) / Max(squares, all(1));
        IdealLine<channels> ideal;
        for (std::size_t c = 0; c < channels; ++c) {
            const Float slope = (count * weighted[c] - sum * sums_[subset][c]) * per_spread;
            ideal.first[c] = (sums_[subset][c] - slope * sum) * per_count;
            ideal.second[c] = ideal.first[c] + slope * all(64);
        }
        ideal.first_cost = IfThenElse(squares == all(0), count, spread * per_squares);
        ideal.second_cost = squares * all(1.0F / 4096);
        ideal.coupling = (sum * all(64) - squares) * per_squares;
        return ideal;
    }

    /// `offset` is the texel less the line's start.
    static HWY_INLINE Float error_at(Float index, const Precision& precision,
                                     const Color<channels>& span, const Color<channels>& offset) {
        const Float share = weight_of(index, precision) * all(1.0F / 64);
        Color<channels> miss;
        for (std::size_t c = 0; c < channels; ++c)
            miss[c] = Floor(exact_mul_add(span[c], share, all(0.5F))) - offset[c];
        return exact_dot(miss, miss);
    }

    template <bool thorough>
    HWY_INLINE void choose_indices(const Precision& precision, Fit<channels, subsets>& fit) const {
        std::array<PerSubset, channels> starts;
        std::array<PerSubset, channels> spans;
        PerSubset scales;
        for (std::size_t s = 0; s < subsets; ++s) {
            Float length = all(0);
            for (std::size_t c = 0; c < channels; ++c) {
                starts[c][s] = fit.lines[s][0].decoded[c];
                spans[c][s] = fit.lines[s][1].decoded[c] - starts[c][s];
                length = exact_mul_add(spans[c][s], spans[c][s], length);
            }
            scales[s] = all(precision.last_index()) / Max(length, all(1));
        }
        Float error = all(0);
        for (std::size_t i = 0; i < 16; ++i) {
            Color<channels> offset;
            Color<channels> span;
            for (std::size_t c = 0; c < channels; ++c) {
                offset[c] = texels_[i][c] - partition_.pick(i, starts[c]);
                span[c] = partition_.pick(i, spans[c]);
            }
            const Float along = exact_dot(offset, span) * partition_.pick(i, scales);
            fit.indices[i] = nearest(clamp(along, precision.last_index()));
            Float least = error_at(fit.indices[i], precision, span, offset);
            if constexpr (thorough) {
                // The decoder rounds, so the nearest point of the line may not decode nearest.
                const Float other = clamp(fit.indices[i] + CopySign(all(1), along - fit.indices[i]),
                                          precision.last_index());
                const Float other_error = error_at(other, precision, span, offset);
                fit.indices[i] = IfThenElse(other_error < least, other, fit.indices[i]);
                least = Min(least, other_error);
            }
            error += least;
        }
        fit.error = error;
    }

    const Texels<channels>& texels_;
    const Partition<subsets>& partition_;
    PerSubset counts_;
    std::array<Color<channels>, subsets> sums_;
    /// Where each texel lies between the two ends of its subset, from 0 to 1.
    PerTexel places_;
};

}  // namespace galley::pipeline::codecs::bc7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
