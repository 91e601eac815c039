// Bulk data, in chunks that encode and decode independently.
#pragma once

#include <galley/format/container.hpp>

#include <cstdint>
#include <span>

namespace galley::format {

enum class Codec : std::uint8_t {
    /// The elements' own bytes.
    none,
    /// meshoptimizer's vertex codec, version 0. Elements are a multiple of 4 bytes, up to 256.
    vertices,
    /// See triangle_stream.hpp. Elements are indices of 2 or 4 bytes.
    triangles,
};
constexpr bool is_known(Codec value) noexcept { return value <= Codec::triangles; }

/// No chunk decodes to more bytes than this, and neither does its zstd frame.
inline constexpr std::uint32_t max_chunk_size = 4U << 20U;

struct Chunk {
    /// From the start of the file's data.
    std::uint64_t offset = 0;
    std::uint32_t stored_size = 0;
    /// 0 if the stored bytes are the codec's; else they are a zstd frame of this many.
    std::uint32_t unzipped_size = 0;
    std::uint32_t element_count = 0;

    void serialize(auto& archive) { archive(offset, stored_size, unzipped_size, element_count); }
};

/// An array whose elements are those of its chunks, in order. Multi-byte values are little-endian.
struct Block {
    Codec codec = Codec::none;
    std::uint32_t element_size = 1;
    std::span<const Chunk> chunks;

    [[nodiscard]] constexpr std::uint64_t element_count() const noexcept {
        std::uint64_t count = 0;
        for (const Chunk& chunk : chunks) count += chunk.element_count;
        return count;
    }
    [[nodiscard]] constexpr std::uint64_t size() const noexcept {
        return element_count() * element_size;
    }

    void serialize(auto& archive) { archive(codec, element_size, chunks); }
};

/// The whole of a `raw_kind` asset.
struct BlobSection {
    static constexpr Tag tag = make_tag("BLOB");
    Block bytes;

    void serialize(auto& archive) { archive(bytes); }
};

}  // namespace galley::format
