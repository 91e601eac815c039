#pragma once

#include <galley/result.hpp>

namespace galley::detail {

/// Out of line, since each check that can fail would otherwise fill an `Error` in place.
[[nodiscard]] Error corrupt(const char* cause) noexcept;
[[nodiscard]] Error invalid_argument(const char* cause) noexcept;
[[nodiscard]] Error invalid_call(const char* cause) noexcept;

template <class T>
[[nodiscard]] bool failed_with(const Result<T>& result, ErrorCode code) noexcept {
    return !result && result.error().code() == code;
}

}  // namespace galley::detail
