// Text as source files hold it.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace galley::pipeline {

/// The bytes as characters, less a UTF-8 byte order mark.
std::string_view as_text(std::span<const std::byte> bytes) noexcept;

/// `text` if it is UTF-8; else the UTF-8 for it read as Windows-1252, as old exporters write.
std::string to_utf8(std::string_view text);

/// One line of UTF-8, with `\xNN` for each control character.
[[nodiscard]] std::string printable(std::string_view text);

std::string ascii_lower(std::string_view text);

}  // namespace galley::pipeline
