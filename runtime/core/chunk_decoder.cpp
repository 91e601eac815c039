#include "chunk_decoder.hpp"

#include "errors.hpp"
#include "vertex_values.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace galley::detail {
namespace {

using format::Codec;
using format::ComponentType;
using Holds = CheckedBlock::Holds;

/// Adds `bias` to each index, and returns whether all are then below `limit`.
template <class Index>
bool bias_indices(std::span<std::byte> bytes, std::uint32_t bias, std::uint32_t limit) noexcept {
    if (limit == 0) return false;
    const auto last = static_cast<Index>(std::min<std::uint32_t>(limit - 1, Index(~Index{0})));
    auto* indices = reinterpret_cast<Index*>(bytes.data());
    const std::size_t count = bytes.size() / sizeof(Index);
    Index strays = 0;
    const auto step = [&](std::size_t i) {
        indices[i] = static_cast<Index>(indices[i] + static_cast<Index>(bias));
        strays |= static_cast<Index>(indices[i] > last ? ~Index{0} : 0);
    };
    // At -O2, g++ makes vector code only of a loop that leaves no remainder.
    const std::size_t whole = count / 16 * 16;
    for (std::size_t i = 0; i < whole; ++i) step(i);
    for (std::size_t i = whole; i < count; ++i) step(i);
    return strays == 0;
}

bool bias_indices(std::span<std::byte> bytes, std::uint32_t size, std::uint32_t bias,
                  std::uint32_t limit) noexcept {
    if (size == 4) return bias_indices<std::uint32_t>(bytes, bias, limit);
    return size == 2 ? bias_indices<std::uint16_t>(bytes, bias, limit)
                     : bias_indices<std::uint8_t>(bytes, bias, limit);
}

/// On a big-endian CPU, reverses `count` numbers of `size` bytes at `offset` in each record.
void swap_if_big_endian(std::span<std::byte> records, std::size_t stride, std::size_t offset,
                        std::size_t size, std::size_t count) noexcept {
    if constexpr (std::endian::native == std::endian::big) {
        for (; offset < records.size(); offset += stride) {
            for (std::size_t i = 0; i < count; ++i) {
                std::ranges::reverse(records.subspan(offset + i * size, size));
            }
        }
    }
}

bool joints_in_range(std::span<const std::byte> vertices, std::size_t stride,
                     const format::VertexElement& element, std::uint32_t limit) noexcept {
    const format::VertexFormatInfo& format = info(element.format);
    for (std::size_t at = element.offset; at < vertices.size(); at += stride) {
        for (std::size_t i = 0; i < format.components; ++i) {
            const std::byte* bytes = &vertices[at + i * size_of(format.type)];
            const double joint = format.type == ComponentType::uint8
                                     ? std::to_integer<int>(*bytes)
                                     : stored_value(format.type, bytes);
            if (!(joint >= 0 && joint < limit)) return false;
        }
    }
    return true;
}

Result<> finish_vertices(const CheckedBlock& block, std::span<std::byte> vertices) noexcept {
    const std::size_t stride = block.block.element_size;
    for (const format::VertexElement& element : block.elements) {
        const format::VertexFormatInfo& format = info(element.format);
        swap_if_big_endian(vertices, stride, element.offset, size_of(format.type),
                           format.components);
    }
    for (const format::VertexElement& element : block.elements) {
        if (is_numbered(element.name, "joints") &&
            !joints_in_range(vertices, stride, element, block.limit)) {
            return corrupt("a vertex names a joint that does not exist");
        }
    }
    return {};
}

}  // namespace

Result<> ChunkDecoder::decode(const CheckedBlock& block, const format::Chunk& chunk,
                              std::span<std::byte> out) noexcept {
    const std::uint32_t size = block.block.element_size;
    const bool triangles = block.block.codec == Codec::triangles;
    if (block.holds == Holds::indices ? size > 4 || size == 3 : triangles) {
        return corrupt("a block does not hold what it should");
    }
    if (auto done = unpack(block.block, chunk, out); !done) return done;

    if (block.holds == Holds::vertices) return finish_vertices(block, out);
    if (block.holds == Holds::indices) {
        // The triangle codec alone gives the CPU's byte order.
        if (!triangles) swap_if_big_endian(out, size, 0, size, 1);
        if (!bias_indices(out, size, triangles ? chunk.index_bias : 0, block.limit)) {
            return corrupt("an index names a vertex that does not exist");
        }
    }
    return {};
}

Result<> ChunkDecoder::unpack(const format::Block& block, const format::Chunk& chunk,
                              std::span<std::byte> out) noexcept {
    auto coded = data_.subspan(static_cast<std::size_t>(chunk.offset), chunk.stored_size);
    if (block.codec == Codec::none) {
        if (chunk.unzipped_size != 0) return unzipper_.unzip(coded, out);
        std::memcpy(out.data(), coded.data(), out.size());
        return {};
    }

    if (chunk.unzipped_size != 0) {
        if (unzipped_.size() < chunk.unzipped_size) {
            auto larger = Memory::allocate(allocator_, std::bit_ceil(chunk.unzipped_size));
            if (!larger) return larger.error();
            unzipped_ = std::move(*larger);
        }
        const auto unzipped = unzipped_.bytes().first(chunk.unzipped_size);
        if (auto done = unzipper_.unzip(coded, unzipped); !done) return done;
        coded = unzipped;
    }

    const auto* first = reinterpret_cast<const unsigned char*>(coded.data());
    const int status = block.codec == Codec::vertices
                           ? meshopt_decodeVertexBuffer(out.data(), chunk.element_count,
                                                        block.element_size, first, coded.size())
                           : meshopt_decodeIndexBuffer(out.data(), chunk.element_count,
                                                       block.element_size, first, coded.size());
    if (status != 0) return corrupt("encoded geometry is damaged");
    return {};
}

}  // namespace galley::detail
