// Asset names keep their source's spelling, but compare with no regard to ASCII case or to the
// direction of slashes.
#pragma once

#include <algorithm>
#include <compare>
#include <string_view>

namespace galley::format {

inline constexpr std::size_t max_name_size = 1024;
inline constexpr std::size_t max_name_parts = 64;

constexpr unsigned char fold_name_char(char c) noexcept {
    if (c >= 'A' && c <= 'Z') return static_cast<unsigned char>(c - 'A' + 'a');
    return static_cast<unsigned char>(c == '\\' ? '/' : c);
}

constexpr std::strong_ordering compare_names(std::string_view a, std::string_view b) noexcept {
    return std::lexicographical_compare_three_way(
        a.begin(), a.end(), b.begin(), b.end(),
        [](char x, char y) { return fold_name_char(x) <=> fold_name_char(y); });
}

struct NameLess {
    using is_transparent = void;
    constexpr bool operator()(std::string_view a, std::string_view b) const noexcept {
        return std::is_lt(compare_names(a, b));
    }
};

}  // namespace galley::format
