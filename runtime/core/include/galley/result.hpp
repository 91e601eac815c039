#pragma once

#include <array>
#include <cstdint>
#include <expected>
#include <string_view>
#include <type_traits>
#include <utility>

namespace galley {

enum class ErrorCode : std::uint8_t {
    not_found,
    /// The asset is of another kind than the one asked for.
    wrong_type,
    corrupt,
    /// Another version of the file format, or a format or size that the device lacks.
    unsupported,
    /// The system could not read a file.
    read_failed,
    invalid_argument,
    /// The call does not suit the resource's pool or usage, or the moment.
    invalid_call,
    out_of_memory,
    out_of_device_memory,
    /// The device is lost, or there is none.
    device_lost,
    cancelled,
};

/// What went wrong. It owns no memory, so making one cannot fail.
class Error {
public:
    /// `cause` must outlive the error: pass a literal.
    constexpr Error(ErrorCode code, const char* cause) noexcept : cause_(cause), code_(code) {}

    [[nodiscard]] constexpr ErrorCode code() const noexcept { return code_; }
    /// A phrase in English, for a log.
    [[nodiscard]] constexpr const char* cause() const noexcept { return cause_; }
    /// The asset at fault, which may be one that the loaded asset refers to. Empty if there is
    /// none. A very long name loses its start.
    [[nodiscard]] constexpr std::string_view asset() const noexcept {
        return {asset_.data(), asset_size_};
    }

    /// This error, naming `name` unless it names an asset already.
    [[nodiscard]] Error in(std::string_view name) const noexcept;

private:
    const char* cause_;
    ErrorCode code_;
    std::uint8_t asset_size_ = 0;
    std::array<char, 118> asset_{};
};

/// A `std::expected` that an `Error` converts to. Test it before taking the value or the error.
template <class T = void>
class [[nodiscard]] Result : public std::expected<T, Error> {
public:
    Result() noexcept
        requires std::is_void_v<T>
    = default;
    template <class From = T>
        requires std::is_convertible_v<From, T>
    Result(From&& value) noexcept
        : std::expected<T, Error>(std::in_place, std::forward<From>(value)) {}
    Result(const Error& error) noexcept : std::expected<T, Error>(std::unexpect, error) {}
};

}  // namespace galley
