#pragma once

#include <nlohmann/json.hpp>

#include <array>
#include <charconv>
#include <span>
#include <string>

namespace galley::exporting {

using Json = nlohmann::ordered_json;

/// With the few digits that a float needs: 0.1, and not 0.10000000149011612.
inline Json number(float value) {
    std::array<char, 32> text;
    double shortest = 0;
    std::from_chars(text.data(), std::to_chars(text.data(), &text.back(), value).ptr, shortest);
    return static_cast<float>(shortest) == value ? shortest : double{value};
}

inline Json numbers(std::span<const float> values) {
    Json list = Json::array();
    for (const float value : values) list.push_back(number(value));
    return list;
}

/// Always UTF-8: a bad byte in a name becomes U+FFFD.
inline std::string to_text(const Json& value, int indent = -1) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace galley::exporting
