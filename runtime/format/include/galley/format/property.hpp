// Named values: a source's opaque data, and a material's effect parameters.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace galley::format {

enum class PropertyType : std::uint8_t {
    /// One number, 0 or 1.
    boolean,
    number,
    /// A vector, colour or matrix.
    numbers,
    text,
    /// Text that holds a JSON array or object.
    json,
};
constexpr bool is_known(PropertyType value) noexcept { return value <= PropertyType::json; }

struct Property {
    std::string_view name;
    PropertyType type = PropertyType::number;
    std::span<const double> numbers;
    /// UTF-8.
    std::string_view text;

    void serialize(auto& archive) { archive(name, type, numbers, text); }
};

}  // namespace galley::format
