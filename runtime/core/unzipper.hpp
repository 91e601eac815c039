#pragma once

#include <galley/allocator.hpp>
#include <galley/detail/spare_unzipper.hpp>

#include <cstddef>
#include <span>

namespace galley::detail {

/// zstd, for one thread. It borrows the spare decoder, or makes its own if another thread has that.
class Unzipper {
public:
    /// `allocator` must outlive `spare`.
    Unzipper(Allocator& allocator, SpareUnzipper& spare) noexcept
        : allocator_(allocator), spare_(spare) {}
    Unzipper(const Unzipper&) = delete;
    Unzipper& operator=(const Unzipper&) = delete;
    ~Unzipper() {
        if (decoder_ == &spare_.decoder) spare_.taken = false;
    }

    /// Fails with `corrupt` unless `frame` fills `out` exactly.
    Result<> unzip(std::span<const std::byte> frame, std::span<std::byte> out) noexcept;

private:
    Allocator& allocator_;
    SpareUnzipper& spare_;
    Memory own_;
    Memory* decoder_ = nullptr;
};

}  // namespace galley::detail
