// Turns the runtime's error values into exceptions, since a tool may simply stop.
#pragma once

#include <galley/result.hpp>

#include <stdexcept>
#include <string>

namespace galley::viewer {

/// As the command line prints it: `asset: error: cause`.
inline std::string describe(const Error& error) {
    const std::string_view subject = error.asset().empty() ? "galley-view" : error.asset();
    return std::string(subject) + ": error: " + error.cause();
}

class Failure : public std::runtime_error {
public:
    explicit Failure(const Error& error) : runtime_error(describe(error)), code_(error.code()) {}

    [[nodiscard]] ErrorCode code() const noexcept { return code_; }

private:
    ErrorCode code_;
};

template <class T>
T check(Result<T> result) {
    if (!result) throw Failure(result.error());
    if constexpr (!std::is_void_v<T>) return *std::move(result);
}

}  // namespace galley::viewer
