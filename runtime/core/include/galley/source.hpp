#pragma once

#include <galley/allocator.hpp>
#include <galley/result.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace galley {

/// The bytes of one cooked file.
struct FileData {
    std::span<const std::byte> bytes;
    /// Holds `bytes`. Left empty, they must stay as they are while the asset lives.
    Memory owner;
    /// What `Source::stamp` gave when they were read.
    std::uint64_t stamp = 0;
};

inline constexpr Error not_found{ErrorCode::not_found, "no such asset"};

/// Where cooked files come from. Called from every thread that loads, at once.
///
/// A name is an asset's, with no `.gly`. It has forward slashes, no empty, `.` or `..` part, and
/// the case that the game or the referring asset gave it.
class Source {
public:
    /// `not_found` passes the question to the source that was mounted before.
    virtual Result<FileData> read(std::string_view name, Allocator& allocator) noexcept = 0;

    /// A number that changes when the file does, for hot reload.
    virtual Result<std::uint64_t> stamp(std::string_view /*name*/) noexcept { return not_found; }

    /// Whether this source, which lacks the asset, also hides it in those mounted before.
    [[nodiscard]] virtual bool deletes(std::string_view /*name*/) noexcept { return false; }

protected:
    ~Source() = default;
};

}  // namespace galley
