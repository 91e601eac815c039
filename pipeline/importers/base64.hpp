#pragma once

#include <galley/pipeline/array.hpp>

#include <optional>
#include <string_view>

namespace galley::pipeline {

/// Nothing if `text` has a character that is no digit of base 64. Padding is optional.
std::optional<Bytes> decode_base64(std::string_view text);

}  // namespace galley::pipeline
