// What every fuzz target shares. See docs/testing.md.
#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string_view>

namespace galley::fuzz {

/// Each target defines this. It aborts, or lets an exception out, when galley is at fault.
void run_input(std::string_view input);

inline void require(bool holds, std::string_view promise) {
    if (holds) return;
    std::fprintf(stderr, "broken promise: %.*s\n", static_cast<int>(promise.size()),
                 promise.data());
    std::abort();
}

inline std::span<const std::byte> bytes_of(std::string_view text) {
    return std::as_bytes(std::span(text));
}

/// An input of two files has this between them.
inline constexpr std::string_view separator = "\n=next=\n";

struct TwoFiles {
    std::string_view first;
    std::string_view second;

    explicit TwoFiles(std::string_view input) : first(input.substr(0, input.find(separator))) {
        if (first.size() < input.size()) second = input.substr(first.size() + separator.size());
    }
};

/// A number that picks settings for an input, and that most small changes leave alone.
inline std::size_t variant_of(std::string_view input) { return input.size() / 16; }

}  // namespace galley::fuzz
