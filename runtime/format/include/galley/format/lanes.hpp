// The vector arithmetic that the cooker and the player of clips share. Every step rounds as IEEE
// 754 says, so that results are the same on every machine.
#pragma once

#include <galley/format/spatial.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace galley::format::lanes {

/// Four floats, which g++ and clang keep in one register on every CPU that has such registers.
using Lanes [[gnu::vector_size(16)]] = float;

inline Lanes load4(const float* from) noexcept {
    Lanes lanes;
    std::memcpy(&lanes, from, sizeof lanes);
    return lanes;
}
inline Lanes load3(const float* from) noexcept { return Lanes{from[0], from[1], from[2], 0}; }
inline void store4(float* to, Lanes lanes) noexcept { std::memcpy(to, &lanes, sizeof lanes); }
inline Vector3 first3(Lanes lanes) noexcept { return {lanes[0], lanes[1], lanes[2]}; }

template <int A, int B, int C, int D>
Lanes pick(Lanes lanes) noexcept {
    return __builtin_shufflevector(lanes, lanes, A, B, C, D);
}
template <int Lane>
Lanes spread(Lanes lanes) noexcept {
    return pick<Lane, Lane, Lane, Lane>(lanes);
}

/// Where either is no number, these give `a`.
inline Lanes least(Lanes a, Lanes b) noexcept { return b < a ? b : a; }
inline Lanes most(Lanes a, Lanes b) noexcept { return b > a ? b : a; }
inline Lanes magnitude(Lanes lanes) noexcept { return most(lanes, -lanes); }
inline float largest(Lanes lanes) noexcept {
    const Lanes pairs = most(lanes, pick<2, 3, 0, 1>(lanes));
    return std::max(pairs[0], pairs[1]);
}

inline float dot(Lanes a, Lanes b) noexcept {
    const Lanes products = a * b;
    const Lanes pairs = products + pick<2, 3, 0, 1>(products);
    return pairs[0] + pairs[1];
}
inline float square_distance(Lanes a, Lanes b) noexcept { return dot(a - b, a - b); }
inline float length(Lanes lanes) noexcept { return std::sqrt(dot(lanes, lanes)); }
/// Of the first three lanes; the fourth is 0.
inline Lanes cross(Lanes a, Lanes b) noexcept {
    return pick<1, 2, 0, 3>(a) * pick<2, 0, 1, 3>(b) - pick<2, 0, 1, 3>(a) * pick<1, 2, 0, 3>(b);
}
inline Lanes mix(Lanes from, Lanes to, float t) noexcept { return from * (1 - t) + to * t; }

/// `out` and `in` are the tangents at the two ends, times the segment's length.
inline Lanes hermite(Lanes from, Lanes out, Lanes in, Lanes to, float t) noexcept {
    return mix(from, to, t * t * (3 - 2 * t)) + mix(out, -in, t) * ((1 - t) * t);
}

/// No rotation, if `rotation` is too near zero to name one.
inline Lanes unit_rotation(Lanes rotation) noexcept {
    const float square = dot(rotation, rotation);
    return std::isnormal(square) ? rotation / std::sqrt(square) : Lanes{0, 0, 0, 1};
}

/// `rotation` or its negative, which is the same rotation: the one nearer to `other`.
inline Lanes on_side_of(Lanes other, Lanes rotation) noexcept {
    return dot(other, rotation) < 0 ? -rotation : rotation;
}

/// Between unit quaternions on the same side. The share of each, sin(t * angle) / sin(angle), is
/// summed as a series in x = cos(angle) - 1, to within a millionth.
inline Lanes slerp(Lanes from, Lanes to, float t) noexcept {
    const Lanes products = from * to;
    const Lanes pairs = products + pick<2, 3, 0, 1>(products);
    const Lanes x = pairs + pick<1, 0, 3, 2>(pairs) - 1;
    const Lanes ts{1 - t, t};
    const auto factor = [squares = ts * ts](float i) {
        return (squares - i * i) * (1 / (i * (2 * i + 1)));
    };
    const Lanes first = factor(1) * (ts * x);
    const Lanes second = first * (factor(2) * x);
    Lanes term = second * (factor(3) * x);
    Lanes shares = ts + first + second + term;
    if (x[0] < -0.1F) [[unlikely]] {
        for (int i = 4; i <= 18; ++i) {
            term *= factor(static_cast<float>(i)) * x;
            shares += term;
        }
    }
    return from * spread<0>(shares) + to * spread<1>(shares);
}

/// The columns of an affine matrix.
struct Affine {
    Lanes x{1, 0, 0, 0};
    Lanes y{0, 1, 0, 0};
    Lanes z{0, 0, 1, 0};
    Lanes origin{0, 0, 0, 1};

    /// From 16 floats, column by column.
    static Affine load(const float* from) noexcept {
        return {load4(from), load4(from + 4), load4(from + 8), load4(from + 12)};
    }
    void store(float* to) const noexcept {
        store4(to, x);
        store4(to + 4, y);
        store4(to + 8, z);
        store4(to + 12, origin);
    }

    /// In both, the argument's fourth lane counts for nothing.
    [[nodiscard]] Lanes vector(Lanes v) const noexcept {
        return x * spread<0>(v) + y * spread<1>(v) + z * spread<2>(v);
    }
    [[nodiscard]] Lanes point(Lanes p) const noexcept { return vector(p) + origin; }

    /// `inner`, then this.
    [[nodiscard]] Affine operator*(const Affine& inner) const noexcept {
        return {vector(inner.x), vector(inner.y), vector(inner.z), point(inner.origin)};
    }

    /// `inner`, whose rotation is a unit quaternion, then this.
    [[nodiscard]] Affine operator*(const Transform& inner) const noexcept {
        const Lanes q = load4(inner.rotation.data());
        const Lanes twice = q + q;
        // The rotation matrix's diagonal, and its entries at (10, 21, 02) and at (01, 12, 20).
        const Lanes squares = q * twice;
        const Lanes diagonal = 1 - pick<1, 2, 0, 3>(squares) - pick<2, 0, 1, 3>(squares);
        const Lanes products = q * pick<1, 2, 0, 3>(twice);
        const Lanes by_w = spread<3>(q) * pick<2, 0, 1, 3>(twice);
        const Lanes plus = products + by_w;
        const Lanes minus = products - by_w;

        const Lanes right = x * spread<0>(diagonal) + y * spread<0>(plus) + z * spread<2>(minus);
        Lanes up = x * spread<0>(minus) + y * spread<1>(diagonal) + z * spread<1>(plus);
        Lanes back = x * spread<2>(plus) + y * spread<1>(minus) + z * spread<2>(diagonal);
        const auto& [xy, xz, yz] = inner.shear;
        const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
        if ((bits(xy) | bits(xz) | bits(yz)) != 0) [[unlikely]] {
            back += right * xz + up * yz;
            up += right * xy;
        }
        const Vector3& offset = inner.translation;
        return {right * inner.scale[0], up * inner.scale[1], back * inner.scale[2],
                x * offset[0] + y * offset[1] + z * offset[2] + origin};
    }
};

}  // namespace galley::format::lanes
