// Turns fitted lines into the bits of blocks.
#if defined(GALLEY_BC7_PACKING) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_BC7_PACKING
#undef GALLEY_BC7_PACKING
#else
#define GALLEY_BC7_PACKING
#endif

#include "line_fit-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace galley::pipeline::codecs::bc7::HWY_NAMESPACE {

/// A block as four little-endian words.
using Words = std::array<Int, 4>;

class BlockWriter {
public:
    explicit BlockWriter(std::size_t mode) : position_(mode) { write(all_int(1), 1); }

    HWY_INLINE void write(Int value, unsigned bits) {
        if (bits != 0) place(value, position_, bits);
        position_ += bits;
    }

    /// Anchors have one bit less, and differ between lanes. So the first eight indices are laid
    /// against the start of the field, and the last eight against its end.
    template <std::size_t subsets>
    void write_indices(const std::array<Int, 16>& indices, const Partition<subsets>& partition,
                       unsigned bits) {
        std::array<Int, 2> halves{};
        std::array<Int, 2> spare_bits{};
        for (std::size_t i = 16; i-- > 0;) {
            const Int spare = choose(has_bit(partition.anchors, i), all_int(1), all_int(0));
            halves[i / 8] = shift_left(halves[i / 8], all_int(bits) - spare) | indices[i];
            spare_bits[i / 8] += spare;
        }
        place(halves[0], position_, 8 * bits);
        position_ += 16 * bits - subsets;
        place(shift_left(halves[1], spare_bits[1]), position_ - 8 * bits, 8 * bits);
    }

    [[nodiscard]] const Words& words() const { return words_; }

private:
    static constexpr hn::ScalableTag<std::uint32_t> unsigneds{};

    static HWY_INLINE Int shift_left(Int value, Int bits) {
        return BitCast(integers, BitCast(unsigneds, value) << BitCast(unsigneds, bits));
    }

    HWY_INLINE void place(Int value, unsigned position, unsigned bits) {
        const auto field = BitCast(unsigneds, value);
        const unsigned shift = position % 32;
        words_[position / 32] |= BitCast(integers, ShiftLeftSame(field, shift));
        if (shift + bits > 32)
            words_[position / 32 + 1] |= BitCast(integers, ShiftRightSame(field, 32 - shift));
    }

    Words words_{};
    unsigned position_;
};

/// A fit as whole numbers, with each line turned so that its anchor's index has a top bit of 0.
template <std::size_t channels, std::size_t subsets>
struct StoredFit {
    /// Two for each subset.
    std::array<std::array<Int, 2 * subsets>, channels> endpoints;
    std::array<Int, 2 * subsets> parities;
    std::array<Int, 16> indices;
};

template <std::size_t channels, std::size_t subsets>
StoredFit<channels, subsets> to_stored(const Fit<channels, subsets>& fit,
                                       const Partition<subsets>& partition, unsigned index_bits) {
    StoredFit<channels, subsets> stored;
    Int upper_half = all_int(0);
    for (std::size_t i = 16; i-- > 0;) {
        stored.indices[i] = to_int(fit.indices[i]);
        upper_half = (upper_half + upper_half) | ShiftRightSame(stored.indices[i], index_bits - 1);
    }
    Int turned_texels = all_int(0);
    for (std::size_t s = 0; s < subsets; ++s) {
        const Mask turn = RebindMask(
            floats, (upper_half & partition.anchors & partition.members[s]) > all_int(0));
        turned_texels |= choose(turn, partition.members[s], all_int(0));
        for (std::size_t end = 0; end < 2; ++end) {
            const Endpoint<channels>& own = fit.lines[s][end];
            const Endpoint<channels>& other = fit.lines[s][1 - end];
            stored.parities[2 * s + end] = to_int(IfThenElse(turn, other.parity, own.parity));
            for (std::size_t c = 0; c < channels; ++c) {
                stored.endpoints[c][2 * s + end] =
                    to_int(IfThenElse(turn, other.stored[c], own.stored[c]));
            }
        }
    }
    for (std::size_t i = 0; i < 16; ++i) {
        stored.indices[i] ^=
            choose(has_bit(turned_texels, i), all_int((1U << index_bits) - 1), all_int(0));
    }
    return stored;
}

/// For the modes with one set of indices. Three channels stand for an opaque block.
template <std::size_t channels, std::size_t subsets>
HWY_NOINLINE Words pack(std::size_t number, const Partition<subsets>& partition,
                        const Fit<channels, subsets>& fit) {
    const Mode& mode = modes[number];
    const StoredFit<channels, subsets> stored = to_stored(fit, partition, mode.index_bits);
    BlockWriter block(number);
    block.write(partition.number, mode.partition_bits);
    for (const auto& channel : stored.endpoints) {
        for (const Int value : channel) block.write(value, mode.color_bits);
    }
    if (channels == 3) block.write(all_int((1U << 2 * mode.alpha_bits) - 1), 2 * mode.alpha_bits);
    if (mode.parity != Parity::none) {
        const std::size_t stride = mode.parity == Parity::per_subset ? 2 : 1;
        for (std::size_t end = 0; end < 2 * subsets; end += stride)
            block.write(stored.parities[end], 1);
    }
    block.write_indices(stored.indices, partition, mode.index_bits);
    return block.words();
}

/// Modes 4 and 5, in which one channel has a line of its own.
struct SplitMode {
    std::size_t number;
    bool selector;

    [[nodiscard]] constexpr Precision color() const {
        const Mode& mode = modes[number];
        return {mode.color_bits, Parity::none, selector ? mode.second_index_bits : mode.index_bits};
    }
    [[nodiscard]] constexpr Precision lone_channel() const {
        const Mode& mode = modes[number];
        return {mode.alpha_bits, Parity::none, selector ? mode.index_bits : mode.second_index_bits};
    }
};

inline Words pack_split(SplitMode split, Int rotation, const Partition<1>& whole,
                        const Fit<3, 1>& color_fit, const Fit<1, 1>& lone_fit) {
    const Mode& mode = modes[split.number];
    const StoredFit<3, 1> color = to_stored(color_fit, whole, split.color().index_bits);
    const StoredFit<1, 1> lone = to_stored(lone_fit, whole, split.lone_channel().index_bits);
    BlockWriter block(split.number);
    block.write(rotation, mode.rotation_bits);
    block.write(all_int(split.selector ? 1 : 0), mode.selector_bits);
    for (const auto& channel : color.endpoints) {
        for (const Int value : channel) block.write(value, mode.color_bits);
    }
    for (const Int value : lone.endpoints[0]) block.write(value, mode.alpha_bits);
    block.write_indices(split.selector ? lone.indices : color.indices, whole, mode.index_bits);
    block.write_indices(split.selector ? color.indices : lone.indices, whole,
                        mode.second_index_bits);
    return block.words();
}

}  // namespace galley::pipeline::codecs::bc7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
