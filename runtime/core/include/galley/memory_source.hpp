#pragma once

#include <galley/source.hpp>

namespace galley {

struct MemoryFile {
    /// The asset's name.
    std::string_view name;
    /// A whole .gly.
    std::span<const std::byte> bytes;
};

/// A few cooked files that are in memory already, such as ones built into the program. Nothing is
/// copied, so the list and the bytes must outlive the source and its assets.
class MemorySource final : public Source {
public:
    explicit MemorySource(std::span<const MemoryFile> files) noexcept : files_(files) {}

    Result<FileData> read(std::string_view name, Allocator& allocator) noexcept override;
    Result<std::uint64_t> stamp(std::string_view name) noexcept override;

private:
    std::span<const MemoryFile> files_;
};

}  // namespace galley
