#pragma once

#include <galley/allocator.hpp>

#include <atomic>
#include <utility>

namespace galley::detail {

/// Keeps one zstd decoder between uses, because setting one up takes longer than a small file does.
struct SpareUnzipper {
    SpareUnzipper() noexcept = default;
    SpareUnzipper(SpareUnzipper&& other) noexcept : decoder(std::move(other.decoder)) {}
    SpareUnzipper& operator=(SpareUnzipper&& other) noexcept {
        decoder = std::move(other.decoder);
        return *this;
    }

    std::atomic<bool> taken{false};
    Memory decoder;
};

}  // namespace galley::detail
