// One block in each SIMD lane. Highway includes the `-inl` files once for each target.
//
// Every target must give the same bytes. So no lane's result depends on another's, no estimate
// instruction is used, and no multiply-add is fused unless its result is exact.
#if defined(GALLEY_BC7_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_BC7_LANES
#undef GALLEY_BC7_LANES
#else
#define GALLEY_BC7_LANES
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace galley::pipeline::codecs::bc7::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> floats;
inline constexpr hn::ScalableTag<std::int32_t> integers;
inline constexpr std::size_t lane_count = hn::MaxLanes(floats);

using Float = hn::Vec<hn::ScalableTag<float>>;
using Int = hn::Vec<hn::ScalableTag<std::int32_t>>;
using Mask = hn::Mask<hn::ScalableTag<float>>;

/// Whole numbers from 0 to 255, unless it is a direction.
template <std::size_t channels>
using Color = std::array<Float, channels>;

template <std::size_t channels>
using Texels = std::array<Color<channels>, 16>;

HWY_INLINE Float all(float value) { return hn::Set(floats, value); }
HWY_INLINE Int all_int(std::uint32_t value) {
    return hn::Set(integers, static_cast<std::int32_t>(value));
}

/// Adding this leaves a number from 0 to 2^22 rounded, in the low bits of the float.
inline constexpr float rounder = 0x1.8p23F;

HWY_INLINE Float nearest(Float value) { return value + all(rounder) - all(rounder); }
HWY_INLINE Float clamp(Float value, float most) { return Min(Max(value, all(0)), all(most)); }

HWY_INLINE Int to_int(Float whole) {
    return BitCast(integers, whole + all(rounder)) - BitCast(integers, all(rounder));
}

HWY_INLINE Int choose(Mask mask, Int yes, Int no) {
    return IfThenElse(RebindMask(integers, mask), yes, no);
}

HWY_INLINE Mask has_bit(Int bits, std::size_t bit) {
    return RebindMask(floats, TestBit(bits, all_int(1U << bit)));
}

/// Only for values whose product and sum fit a float exactly, where fusing changes nothing.
HWY_INLINE Float exact_mul_add(Float a, Float b, Float c) { return MulAdd(a, b, c); }

template <std::size_t channels>
HWY_INLINE Float dot(const Color<channels>& a, const Color<channels>& b) {
    Float sum = a[0] * b[0];
    for (std::size_t c = 1; c < channels; ++c) sum += a[c] * b[c];
    return sum;
}

template <std::size_t channels>
HWY_INLINE Float exact_dot(const Color<channels>& a, const Color<channels>& b) {
    Float sum = a[0] * b[0];
    for (std::size_t c = 1; c < channels; ++c) sum = exact_mul_add(a[c], b[c], sum);
    return sum;
}

}  // namespace galley::pipeline::codecs::bc7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
