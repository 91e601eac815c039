#include <galley/pipeline/cooked_writer.hpp>

#include <galley/pipeline/content_error.hpp>
#include <galley/pipeline/parallel.hpp>
#include <galley/pipeline/write_section.hpp>

#include "writer/triangle_encoder.hpp"

#include <meshoptimizer.h>
#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <limits>

namespace galley::pipeline {

struct CookedWriter::EncodedChunk {
    /// The codec's output; empty where the elements are stored as they are.
    Bytes encoded;
    std::span<const std::byte> verbatim;
};

namespace {

/// Decoded bytes in a chunk: small enough to stay in a core's cache from decoder to device.
constexpr std::size_t chunk_bytes = 512U << 10U;

/// The version that every meshoptimizer since 0.14 decodes.
void pin_vertex_codec() {
    [[maybe_unused]] static const bool pinned = [] {
        meshopt_encodeVertexVersion(0);
        return true;
    }();
}

unsigned char* unsigned_data(Bytes& bytes) {
    return reinterpret_cast<unsigned char*>(bytes.data());
}

Bytes copy_of(std::span<const std::byte> bytes) {
    Bytes copy(bytes.size());
    std::copy_n(bytes.data(), bytes.size(), copy.data());
    return copy;
}

/// A zstd frame of `bytes`, or nothing if it would not repay the time that a load spends on it.
Bytes zip_if_it_pays(std::span<const std::byte> bytes, Compression compression) {
    constexpr std::size_t least_size = 2048;
    if (compression == Compression::none || bytes.size() < least_size) return {};
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(
        ZSTD_createCCtx(), ZSTD_freeCCtx);
    if (!context) throw std::bad_alloc();
    Bytes frame(ZSTD_compressBound(bytes.size()));
    const std::size_t size =
        ZSTD_compressCCtx(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size(), 1);
    if (ZSTD_isError(size) != 0) throw ContentError(ZSTD_getErrorName(size));
    const std::size_t least_gain =
        bytes.size() / (compression == Compression::where_it_pays ? 6 : 3);
    if (size > bytes.size() - least_gain) return {};
    return copy_of(std::span(frame).first(size));
}

/// The fields alone, without the archive's leading mark.
template <class Value>
std::string bare_fields(const Value& value) {
    return to_archive(value).substr(sizeof format::little_endian_mark);
}

}  // namespace

std::uint32_t CookedWriter::add_reference(std::string_view name, format::Kind kind) {
    const auto [entry, is_new] = reference_indices_.emplace(name, references_.size());
    if (is_new) references_.push_back({entry->first, kind});
    return entry->second;
}

format::Block CookedWriter::add_block(format::Block block, std::size_t element_count,
                                      std::size_t chunk_elements, Compression compression,
                                      const ChunkEncoder& encode) {
    std::vector<format::Chunk> chunks(range_count(element_count, chunk_elements));
    std::vector<Bytes> stored(chunks.size());
    parallel_ranges(element_count, chunk_elements, [&](std::size_t begin, std::size_t end) {
        const EncodedChunk encoded = encode(begin, end - begin);
        const std::span<const std::byte> plain =
            encoded.encoded.empty() ? encoded.verbatim : encoded.encoded;
        Bytes& bytes = stored[begin / chunk_elements];
        // On small geometry, zstd's tables cost a load more than its codec does.
        constexpr std::size_t least_geometry = 16384;
        if (encoded.encoded.empty() || plain.size() >= least_geometry) {
            bytes = zip_if_it_pays(plain, compression);
        }
        const std::size_t unzipped_size = bytes.empty() ? 0 : plain.size();
        if (bytes.empty()) bytes = copy_of(plain);
        chunks[begin / chunk_elements] = {
            .stored_size = static_cast<std::uint32_t>(bytes.size()),
            .unzipped_size = static_cast<std::uint32_t>(unzipped_size),
            .element_count = static_cast<std::uint32_t>(end - begin)};
    });

    data_size_ = range_count(data_size_, format::data_alignment) * format::data_alignment;
    for (std::size_t i = 0; i < chunks.size(); ++i) {
        chunks[i].offset = data_size_;
        data_size_ += stored[i].size();
        chunks_by_offset_.emplace_back(chunks[i].offset, std::move(stored[i]));
    }
    block.chunks = keep(std::move(chunks));
    return block;
}

format::Block CookedWriter::add_bytes(std::span<const std::byte> bytes, Compression compression,
                                      std::uint32_t element_size) {
    if (element_size == 0 || element_size > format::max_chunk_size / 2 ||
        bytes.size() % element_size != 0) {
        throw std::invalid_argument("a block must be whole elements of at most 2 MiB");
    }
    return add_block(
        {format::Codec::none, element_size}, bytes.size() / element_size,
        range_count(chunk_bytes, element_size), compression,
        [&](std::size_t first, std::size_t count) -> EncodedChunk {
            return {.verbatim = bytes.subspan(first * element_size, count * element_size)};
        });
}

format::Block CookedWriter::add_vertices(std::span<const std::byte> vertices, std::uint32_t stride,
                                         Compression compression) {
    if (stride == 0 || stride % 4 != 0 || stride > 256 || vertices.size() % stride != 0) {
        throw std::invalid_argument("vertices must be a multiple of 4 bytes, up to 256");
    }
    pin_vertex_codec();
    return add_block(
        {format::Codec::vertices, stride}, vertices.size() / stride, chunk_bytes / stride,
        compression, [&](std::size_t first, std::size_t count) -> EncodedChunk {
            Bytes bytes(meshopt_encodeVertexBufferBound(count, stride));
            bytes.resize(meshopt_encodeVertexBuffer(unsigned_data(bytes), bytes.size(),
                                                    &vertices[first * stride], count, stride));
            return {.encoded = std::move(bytes)};
        });
}

format::Block CookedWriter::add_triangles(std::span<const std::uint32_t> indices,
                                          std::uint32_t index_size) {
    constexpr std::size_t chunk_indices = chunk_bytes / 12 * 3;
    // For each chunk, one more than the highest vertex in those before it.
    std::vector<std::uint32_t> first_new(range_count(indices.size(), chunk_indices) + 1);
    parallel_ranges(indices.size(), chunk_indices, [&](std::size_t begin, std::size_t end) {
        if (end == indices.size()) return;
        first_new[end / chunk_indices] = std::ranges::max(indices.subspan(begin, end - begin)) + 1;
    });
    for (std::size_t i = 1; i < first_new.size(); ++i) {
        first_new[i] = std::max(first_new[i], first_new[i - 1]);
    }

    return add_block({format::Codec::triangles, index_size}, indices.size(), chunk_indices,
                     Compression::where_it_pays,
                     [&](std::size_t first, std::size_t count) -> EncodedChunk {
                         return {.encoded = encode_triangles(indices.subspan(first, count),
                                                             first_new[first / chunk_indices])};
                     });
}

void CookedWriter::add_section(format::Tag tag, std::string_view archive) {
    if (description_.size() + archive.size() > std::numeric_limits<std::int32_t>::max()) {
        throw ContentError("the asset's description is over 2 GiB");
    }
    description_ += bare_fields(
        std::array{static_cast<std::uint32_t>(tag), static_cast<std::uint32_t>(archive.size())});
    description_ += archive;
}

Bytes CookedWriter::finish(format::Kind kind) && {
    if (!references_.empty()) write_section(*this, format::ReferenceSection{references_});
    format::Header header{.magic = format::magic,
                          .version = format::version,
                          .kind = kind,
                          .description_size = static_cast<std::uint32_t>(description_.size()),
                          .data_size = data_size_};
    const std::size_t data_start = format::data_start(description_.size());
    Bytes file(data_start + data_size_);

    std::size_t filled = 0;
    const auto place = [&](std::size_t offset, const auto& bytes) {
        std::memset(file.data() + filled, 0, offset - filled);
        if (!bytes.empty()) std::memcpy(file.data() + offset, bytes.data(), bytes.size());
        filled = offset + bytes.size();
    };
    place(0, bare_fields(header));
    place(format::header_size, description_);
    for (auto& [offset, bytes] : chunks_by_offset_)
        place(data_start + offset, std::exchange(bytes, {}));
    place(file.size(), Bytes{});

    header.checksum =
        XXH3_64bits(file.data() + format::checksum_start, file.size() - format::checksum_start);
    std::memcpy(file.data(), bare_fields(header).data(), format::header_size);
    return file;
}

}  // namespace galley::pipeline
