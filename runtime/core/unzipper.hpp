#pragma once

#include <galley/allocator.hpp>

#include <cstddef>
#include <span>

struct ZSTD_DCtx_s;

namespace galley::detail {

/// zstd, in the game's memory, which it takes on first use.
class Unzipper {
public:
    explicit Unzipper(Allocator& allocator) noexcept : allocator_(allocator) {}

    /// Fails with `corrupt` unless `frame` fills `out` exactly.
    Result<> unzip(std::span<const std::byte> frame, std::span<std::byte> out) noexcept;

private:
    Allocator& allocator_;
    Memory memory_;
    ZSTD_DCtx_s* decoder_ = nullptr;
};

}  // namespace galley::detail
