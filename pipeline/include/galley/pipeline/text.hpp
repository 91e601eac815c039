// Text as source files hold it.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace galley::pipeline {

/// The bytes as characters, less a UTF-8 byte order mark.
std::string_view as_text(std::span<const std::byte> bytes) noexcept;

/// `text` if it is UTF-8; else the UTF-8 for it read as Latin-1, which old exporters write.
std::string to_utf8(std::string_view text);

std::string ascii_lower(std::string_view text);

}  // namespace galley::pipeline
