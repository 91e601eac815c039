#pragma once

#include <bit>
#include <cstdint>
#include <ostream>
#include <ranges>
#include <type_traits>

namespace galley::test {

/// A hash of values, and not of their bytes in memory, so it is the same on every CPU. It takes
/// numbers, ranges, and whatever has a `serialize`.
class Digest {
public:
    template <class... Values>
    Digest& operator()(const Values&... values) {
        (add(values), ...);
        return *this;
    }

    friend std::ostream& operator<<(std::ostream& out, const Digest& digest) {
        return out << '#' << std::hex << (digest.state_ >> 32U) << std::dec;
    }

private:
    template <class T>
    void add(const T& value) {
        if constexpr (std::is_floating_point_v<T>) {
            mix(std::bit_cast<std::uint64_t>(static_cast<double>(value)));
        } else if constexpr (std::is_same_v<T, char>) {
            mix(static_cast<unsigned char>(value));
        } else if constexpr (std::is_scalar_v<T>) {
            mix(static_cast<std::uint64_t>(value));
        } else if constexpr (std::ranges::range<T>) {
            mix(std::ranges::size(value));
            for (const auto& item : value) add(item);
        } else {
            T(value).serialize(*this);
        }
    }

    void mix(std::uint64_t value) {
        state_ = std::rotl((state_ ^ value) * 0x9e3779b97f4a7c15, 29) * 0xbf58476d1ce4e5b9;
    }

    std::uint64_t state_ = 1;
};

}  // namespace galley::test
