#pragma once

#include <galley/allocator.hpp>
#include <galley/block_decoder.hpp>

#include "unzipper.hpp"

#include <cstddef>
#include <span>

namespace galley::detail {

/// Decodes and range-checks one chunk after another, on one thread.
class ChunkDecoder {
public:
    /// `data` is that of the chunks' file.
    ChunkDecoder(Allocator& allocator, SpareUnzipper& spare,
                 std::span<const std::byte> data) noexcept
        : allocator_(allocator), data_(data), unzipper_(allocator, spare) {}

    /// `out` has the chunk's decoded size, and is aligned for an index if it takes indices.
    Result<> decode(const CheckedBlock& block, const format::Chunk& chunk,
                    std::span<std::byte> out) noexcept;

private:
    Result<> unpack(const CheckedBlock& checked, const format::Chunk& chunk,
                    std::span<std::byte> out) noexcept;

    Allocator& allocator_;
    std::span<const std::byte> data_;
    Unzipper unzipper_;
    Memory unzipped_;
};

}  // namespace galley::detail
