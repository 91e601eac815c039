#pragma once

#include <galley/format/block.hpp>
#include <galley/format/container.hpp>
#include <galley/pipeline/array.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace galley::pipeline {

enum class Compression : std::uint8_t {
    none,
    /// zstd, on each chunk that shrinks enough to repay its decoding.
    where_it_pays,
    /// The same, but the chunk must shrink by a third and not a sixth.
    where_it_pays_well,
};

/// Assembles one .gly. Sections go in with `write_section` (write_section.hpp). What the methods
/// return stays valid while the writer lives. One thread calls it; it encodes on all.
class CookedWriter {
public:
    /// The index of `name` among the file's references.
    std::uint32_t add_reference(std::string_view name, format::Kind kind);

    /// Stores `bytes` as they are. No chunk splits an element.
    format::Block add_bytes(std::span<const std::byte> bytes, Compression compression,
                            std::uint32_t element_size = 1);

    /// Stores records through the vertex codec. `stride` is a multiple of 4, up to 256.
    format::Block add_vertices(std::span<const std::byte> vertices, std::uint32_t stride,
                               Compression compression = Compression::where_it_pays);

    /// Stores a triangle list that decodes to indices of `index_size` bytes. Triangles keep their
    /// order and winding, but may start at another corner.
    format::Block add_triangles(std::span<const std::uint32_t> indices, std::uint32_t index_size);

    /// Keeps `items` alive for a section's span to point at.
    template <class T>
    std::span<const T> keep(std::vector<T> items) {
        if (items.empty()) return {};
        auto kept = std::make_shared<const std::vector<T>>(std::move(items));
        kept_.push_back(kept);
        return *kept;
    }

    /// `archive` is a whole cereal portable archive.
    void add_section(format::Tag tag, std::string_view archive);

    /// The finished file.
    [[nodiscard]] Bytes finish(format::Kind kind) &&;

private:
    struct EncodedChunk;
    using ChunkEncoder = std::function<EncodedChunk(std::size_t first, std::size_t count)>;

    format::Block add_block(format::Block block, std::size_t element_count,
                            std::size_t chunk_elements, Compression compression,
                            const ChunkEncoder& encode);

    std::map<std::string, std::uint32_t, std::less<>> reference_indices_;
    std::vector<format::Reference> references_;
    std::string description_;
    std::vector<std::pair<std::uint64_t, Bytes>> chunks_by_offset_;
    std::uint64_t data_size_ = 0;
    std::vector<std::shared_ptr<const void>> kept_;
};

}  // namespace galley::pipeline
