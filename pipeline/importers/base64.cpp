#include "importers/base64.hpp"

#include <galley/pipeline/parallel.hpp>

#include <array>
#include <atomic>
#include <cstdint>
#include <string>

namespace galley::pipeline {

namespace {

constexpr std::uint8_t not_a_digit = 0xff;

constexpr std::array<std::uint8_t, 256> base64_digits = [] {
    constexpr std::string_view alphabet =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::uint8_t, 256> digits{};
    digits.fill(not_a_digit);
    for (std::size_t i = 0; i < alphabet.size(); ++i) {
        digits[static_cast<unsigned char>(alphabet[i])] = static_cast<std::uint8_t>(i);
    }
    return digits;
}();

/// Returns false if one of the four characters is no digit.
bool decode_group(const char* text, std::byte* out) {
    const auto digit = [&](int i) -> unsigned {
        return base64_digits[static_cast<unsigned char>(text[i])];
    };
    const unsigned a = digit(0), b = digit(1), c = digit(2), d = digit(3);
    out[0] = static_cast<std::byte>(a << 2U | b >> 4U);
    out[1] = static_cast<std::byte>(b << 4U | c >> 2U);
    out[2] = static_cast<std::byte>(c << 6U | d);
    return (a | b | c | d) != not_a_digit;
}

}  // namespace

std::optional<Bytes> decode_base64(std::string_view text) {
    while (text.ends_with('=')) text.remove_suffix(1);
    const std::size_t groups = text.size() / 4;
    Bytes bytes(3 * (groups + 1));
    std::atomic<bool> is_damaged = false;
    parallel_ranges(groups, std::size_t{1} << 18U, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            if (!decode_group(&text[4 * i], &bytes[3 * i])) is_damaged = true;
        }
    });
    std::string last(text.substr(4 * groups));
    last.resize(4, 'A');
    if (is_damaged || !decode_group(last.data(), &bytes[3 * groups])) return std::nullopt;
    bytes.resize(text.size() * 3 / 4);
    return bytes;
}

}  // namespace galley::pipeline
