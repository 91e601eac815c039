#pragma once

#include <galley/format/block.hpp>
#include <galley/format/vertex.hpp>
#include <galley/result.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace galley {

class DeviceContext;

/// A block that came through an `ArchiveReader`, and what its values must obey.
struct CheckedBlock {
    enum class Holds : std::uint8_t {
        /// Anything. It stays little-endian.
        bytes,
        /// Integers of 1, 2 or 4 bytes, each below `limit`. They take the CPU's byte order.
        indices,
        /// Vertices laid out as `elements`, whose joints are below `limit`. Likewise.
        vertices,
    };

    format::Block block;
    Holds holds = Holds::bytes;
    std::uint32_t limit = 0;
    std::span<const format::VertexElement> elements;
};

/// Decodes and checks blocks that lie end to end, in one pass or in several.
class BlockDecoder {
public:
    /// How far a decoder has come. It is always between two chunks.
    struct Position {
        std::size_t block = 0;
        std::size_t chunk = 0;
        /// In decoded bytes.
        std::uint64_t offset = 0;
    };

    /// `data` is that of the blocks' file. Scratch memory and threads come from `context`.
    BlockDecoder(DeviceContext& context, std::span<const std::byte> data,
                 std::span<const CheckedBlock> blocks, const Position& start) noexcept
        : context_(context), data_(data), blocks_(blocks), position_(start) {}

    [[nodiscard]] const Position& position() const noexcept { return position_; }

    /// The size of the fewest next chunks that hold `wanted` bytes, or of all that remain.
    [[nodiscard]] std::uint64_t whole_chunks(std::uint64_t wanted) const noexcept;
    /// Passes over the chunks that end at or before the decoded byte `offset`.
    void skip_to(std::uint64_t offset) noexcept;
    /// Fills `out`, whose size is one that `whole_chunks` gives, and moves on. Fails with `corrupt`
    /// or `out_of_memory`, and then `out` holds nothing of use.
    Result<> decode(std::span<std::byte> out) noexcept;

private:
    DeviceContext& context_;
    std::span<const std::byte> data_;
    std::span<const CheckedBlock> blocks_;
    Position position_;
};

}  // namespace galley
