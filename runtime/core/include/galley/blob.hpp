#pragma once

#include <galley/asset.hpp>

#include <cstddef>
#include <span>

namespace galley {

class AssetReader;

/// A file that was shipped as it is, by the `copy` processor.
class Blob final : public Asset {
public:
    static constexpr format::Kind kind = format::raw_kind;

    /// Aligned to 16.
    [[nodiscard]] std::span<const std::byte> bytes() const noexcept { return bytes_; }

    Result<> read(AssetReader& reader) noexcept;

private:
    std::span<const std::byte> bytes_;
};

}  // namespace galley
