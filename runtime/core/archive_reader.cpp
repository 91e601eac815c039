#include <galley/archive_reader.hpp>

#include "errors.hpp"

namespace galley {
namespace {

using detail::corrupt;
using format::Codec;

/// The most that zstd and the vertex codec can expand their input.
constexpr std::uint64_t zstd_expansion = 32768;
constexpr std::uint64_t vertex_expansion = 64;

bool suits_codec(const format::Block& block) noexcept {
    const std::uint32_t size = block.element_size;
    if (block.codec == Codec::triangles) return size == 2 || size == 4;
    return size > 0 && (block.codec == Codec::none || (size % 4 == 0 && size <= 256));
}

/// Whether the chunk's stored bytes could decode to what it states.
bool is_plausible(const format::Block& block, const format::Chunk& chunk) noexcept {
    const std::uint64_t size = std::uint64_t{chunk.element_count} * block.element_size;
    const std::uint64_t coded_size = chunk.unzipped_size ? chunk.unzipped_size : chunk.stored_size;
    if (size == 0 || size > format::max_chunk_size ||
        chunk.unzipped_size > format::max_chunk_size ||
        chunk.unzipped_size > chunk.stored_size * zstd_expansion) {
        return false;
    }
    if (block.codec == Codec::none) return coded_size == size;
    if (block.codec == Codec::vertices) return size <= coded_size * vertex_expansion;
    return chunk.element_count % 3 == 0 && chunk.element_count / 3 <= coded_size;
}

}  // namespace

Result<> ArchiveReader::status() const noexcept {
    if (failure_) return Error{failure_code_, failure_};
    return {};
}

void ArchiveReader::read(bool& value) noexcept {
    std::uint8_t stored = 0;
    read(stored);
    if (stored > 1) fail_unknown();
    value = stored == 1;
}

void ArchiveReader::read(std::string_view& text) noexcept {
    const std::size_t size = read_count(1);
    text = {reinterpret_cast<const char*>(rest_.data()), size};
    rest_ = rest_.subspan(size);
}

void ArchiveReader::read(format::Block& block) noexcept {
    block.serialize(*this);
    if (!suits_codec(block)) return fail(corrupt("a block's elements do not suit its codec"));

    std::uint64_t stored_size = 0;
    for (const format::Chunk& chunk : block.chunks) {
        stored_size += chunk.stored_size;
        if (stored_size > data_size_ || chunk.offset > data_size_ - chunk.stored_size) {
            return fail(corrupt("a chunk lies outside the file"));
        }
        if (!is_plausible(block, chunk)) return fail(corrupt("a chunk's sizes do not agree"));
    }
}

void ArchiveReader::read(format::Property& property) noexcept {
    property.serialize(*this);
    if (property.type <= format::PropertyType::number && property.numbers.size() != 1) {
        fail(corrupt("a property lacks its one number"));
    }
}

std::size_t ArchiveReader::read_count(std::size_t least_item_size) noexcept {
    std::uint64_t count = 0;
    read(count);
    if (count <= rest_.size() / least_item_size) return static_cast<std::size_t>(count);
    fail_short();
    return 0;
}

void ArchiveReader::fail(const Error& error) noexcept {
    rest_ = {};
    if (failure_) return;
    failure_ = error.cause();
    failure_code_ = error.code();
}

void ArchiveReader::fail_short() noexcept { fail(corrupt("a section ends too soon")); }

void ArchiveReader::fail_unknown() noexcept { fail(corrupt("a field has an unknown value")); }

}  // namespace galley
