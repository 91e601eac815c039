#include "chunk_decoder.hpp"

#include "errors.hpp"
#include "triangle_decoder.hpp"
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

template <class Index>
bool indices_in_range(std::span<const std::byte> bytes, std::uint32_t limit) noexcept {
    const std::span indices(reinterpret_cast<const Index*>(bytes.data()),
                            bytes.size() / sizeof(Index));
    return indices.empty() || std::ranges::max(indices) < limit;
}

bool indices_in_range(std::span<const std::byte> bytes, std::uint32_t size,
                      std::uint32_t limit) noexcept {
    if (size == 4) return indices_in_range<std::uint32_t>(bytes, limit);
    return size == 2 ? indices_in_range<std::uint16_t>(bytes, limit)
                     : indices_in_range<std::uint8_t>(bytes, limit);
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
    if (auto done = unpack(block, chunk, out); !done) return done;

    if (block.holds == Holds::vertices) return finish_vertices(block, out);
    if (block.holds == Holds::indices && !triangles) {
        swap_if_big_endian(out, size, 0, size, 1);
        if (!indices_in_range(out, size, block.limit)) return corrupt(stray_index);
    }
    return {};
}

Result<> ChunkDecoder::unpack(const CheckedBlock& checked, const format::Chunk& chunk,
                              std::span<std::byte> out) noexcept {
    const format::Block& block = checked.block;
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

    if (block.codec == Codec::triangles) {
        return decode_triangles(coded, block.element_size, checked.limit, out);
    }
    const int status = meshopt_decodeVertexBuffer(
        out.data(), chunk.element_count, block.element_size,
        reinterpret_cast<const unsigned char*>(coded.data()), coded.size());
    if (status != 0) return corrupt(damaged_geometry);
    return {};
}

}  // namespace galley::detail
