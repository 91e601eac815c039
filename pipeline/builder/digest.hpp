#pragma once

#include "builder/files.hpp"

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace galley::pipeline::builder {

/// A 128-bit XXH3 hash. It tells accidents apart, not forgeries.
struct Digest {
    std::uint64_t high = 0;
    std::uint64_t low = 0;

    [[nodiscard]] std::string hex() const;

    auto operator<=>(const Digest&) const = default;
    void serialize(auto& archive) { archive(high, low); }
};

Digest hash_bytes(ByteSpan bytes);

/// A file's digest is the hash of its blocks' hashes, so that it can be read in any order.
inline constexpr std::size_t digest_block_size = 32 << 10;

Digest combine_blocks(std::span<const Digest> blocks);
Digest content_digest(ByteSpan whole_file);

}  // namespace galley::pipeline::builder
