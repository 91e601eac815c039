#include "vertex_values.hpp"

#include <cmath>
#include <cstdint>
#include <cstring>

namespace galley::detail {
namespace {

template <class T>
T load(const std::byte* bytes) noexcept {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

double from_half(std::uint16_t half) noexcept {
    const int exponent = (half >> 10) & 31;
    const int fraction = half & 1023;
    double magnitude = std::ldexp(fraction + 1024, exponent - 25);
    if (exponent == 0) magnitude = std::ldexp(fraction, -24);
    if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
    return half & 0x8000 ? -magnitude : magnitude;
}

}  // namespace

bool is_numbered(std::string_view name, std::string_view stem) noexcept {
    return name.size() > stem.size() && name.starts_with(stem) &&
           name.find_first_not_of("0123456789", stem.size()) == std::string_view::npos;
}

double stored_value(format::ComponentType type, const std::byte* bytes) noexcept {
    using enum format::ComponentType;
    switch (type) {
        case float32: return load<float>(bytes);
        case float16: return from_half(load<std::uint16_t>(bytes));
        case snorm8: return load<std::int8_t>(bytes);
        case snorm16: return load<std::int16_t>(bytes);
        case unorm8:
        case uint8: return load<std::uint8_t>(bytes);
        case unorm16:
        case uint16: return load<std::uint16_t>(bytes);
        case uint32: break;
    }
    return load<std::uint32_t>(bytes);
}

}  // namespace galley::detail
