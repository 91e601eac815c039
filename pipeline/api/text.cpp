#include <galley/pipeline/text.hpp>

#include <fmt/core.h>
#include <iconv.h>
#include <simdjson.h>

namespace galley::pipeline {

std::string_view as_text(std::span<const std::byte> bytes) noexcept {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

std::string to_utf8(std::string_view text) {
    if (simdjson::validate_utf8(text.data(), text.size())) return std::string(text);
    iconv_t converter = iconv_open("UTF-8//IGNORE", "WINDOWS-1252");
    std::string result(3 * text.size(), '\0');
    char* from = const_cast<char*>(text.data());
    char* to = result.data();
    std::size_t left = text.size();
    std::size_t room = result.size();
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    result.resize(result.size() - room);
    return result;
}

std::string printable(std::string_view text) {
    const std::string utf8 = to_utf8(text);
    std::string result;
    for (std::size_t i = 0; i < utf8.size(); ++i) {
        // U+0080 to U+009F are controls too.
        const bool is_c1 = utf8[i] == '\xc2' && static_cast<unsigned char>(utf8[i + 1]) < 0xa0;
        const unsigned char c = utf8[is_c1 ? ++i : i];
        if (is_c1 || (c < ' ' && c != '\t') || c == 0x7f) {
            result += fmt::format("\\x{:02x}", c);
        } else {
            result += static_cast<char>(c);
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
