// Four floats side by side, which g++ and clang keep in one register on every CPU that has them.
#pragma once

#include <galley/format/spatial.hpp>

#include <cstring>

namespace galley::detail {

using Lanes [[gnu::vector_size(16)]] = float;

inline Lanes load4(const float* from) noexcept {
    Lanes lanes;
    std::memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

inline Lanes load3(const format::Vector3& from) noexcept {
    return Lanes{from[0], from[1], from[2], 0};
}

inline void store4(float* to, Lanes lanes) noexcept { std::memcpy(to, &lanes, sizeof lanes); }

inline format::Vector3 first3(Lanes lanes) noexcept { return {lanes[0], lanes[1], lanes[2]}; }

template <int A, int B, int C, int D>
Lanes pick(Lanes lanes) noexcept {
    return __builtin_shufflevector(lanes, lanes, A, B, C, D);
}

template <int Lane>
Lanes spread(Lanes lanes) noexcept {
    return pick<Lane, Lane, Lane, Lane>(lanes);
}

inline float dot(Lanes a, Lanes b) noexcept {
    const Lanes products = a * b;
    const Lanes pairs = products + pick<2, 3, 0, 1>(products);
    return pairs[0] + pairs[1];
}

}  // namespace galley::detail
