#include <galley/pipeline/text.hpp>

#include <simdjson.h>

namespace galley::pipeline {

std::string_view as_text(std::span<const std::byte> bytes) noexcept {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

std::string to_utf8(std::string_view text) {
    if (simdjson::validate_utf8(text.data(), text.size())) return std::string(text);
    std::string result;
    for (const unsigned char latin1 : text) {
        if (latin1 < 0x80) {
            result += static_cast<char>(latin1);
        } else {
            result += static_cast<char>(0xc0U | latin1 >> 6U);
            result += static_cast<char>(0x80U | (latin1 & 0x3fU));
        }
    }
    return result;
}

std::string ascii_lower(std::string_view text) {
    std::string result(text);
    for (char& c : result) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return result;
}

}  // namespace galley::pipeline
