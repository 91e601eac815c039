// Taking text apart from the front.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace galley::pipeline::assimp {

/// Empty at the end of `text`.
inline std::string_view take_word(std::string_view& text) {
    const auto is_space = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
    const auto* begin = std::ranges::find_if_not(text, is_space);
    const auto* end = std::find_if(begin, text.end(), is_space);
    text = {end, text.end()};
    return {begin, end};
}

/// Without its line end.
inline std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    return line;
}

inline std::optional<std::uint64_t> take_count(std::string_view& text) {
    const std::string_view word = take_word(text);
    std::uint64_t count = 0;
    const auto result = std::from_chars(word.data(), word.data() + word.size(), count);
    return result.ec == std::errc() ? std::optional(count) : std::nullopt;
}

enum class ByteOrder : std::uint8_t { little, big };

/// An unsigned number of `size` bytes.
inline std::optional<std::uint64_t> take_binary(std::string_view& bytes, std::size_t size,
                                                ByteOrder order = ByteOrder::little) {
    if (bytes.size() < size) return std::nullopt;
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size; ++i) {
        value = value << 8U |
                static_cast<unsigned char>(bytes[order == ByteOrder::big ? i : size - 1 - i]);
    }
    bytes.remove_prefix(size);
    return value;
}

}  // namespace galley::pipeline::assimp
