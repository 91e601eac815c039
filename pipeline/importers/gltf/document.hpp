// Where a glTF's bytes are: GLB chunks, files, data URIs and compressed views.
#pragma once

#include <galley/pipeline/build_context.hpp>

#include "importers/gltf/json.hpp"

#include <atomic>
#include <deque>
#include <functional>
#include <map>

namespace galley::pipeline::gltf {

/// Bytes in memory, or in a file that is read only in windows.
class ByteRange {
public:
    ByteRange() = default;
    explicit ByteRange(std::span<const std::byte> memory) noexcept
        : memory_(memory.data()), size_(memory.size()) {}
    explicit ByteRange(const SourceFile& file) noexcept : file_(&file), size_(file.size()) {}

    [[nodiscard]] std::uint64_t size() const noexcept { return size_; }
    [[nodiscard]] bool holds(std::uint64_t offset, std::uint64_t size) const noexcept {
        return offset <= size_ && size <= size_ - offset;
    }
    /// The range must hold it.
    [[nodiscard]] ByteRange part(std::uint64_t offset, std::uint64_t size) const noexcept;

    /// `out` has the range's size.
    void copy_to(std::span<std::byte> out) const;
    /// The bytes, read into `scratch` unless they are in memory already.
    [[nodiscard]] std::span<const std::byte> view(Bytes& scratch) const;

private:
    const SourceFile* file_ = nullptr;
    const std::byte* memory_ = nullptr;
    std::uint64_t offset_ = 0;
    std::uint64_t size_ = 0;
};

struct BufferView {
    ByteRange bytes;
    /// 0 if elements are packed.
    std::uint64_t stride = 0;
};

/// A .gltf or .glb file with its buffers found. Safe to read from several threads.
class Document {
public:
    /// Refuses another version of glTF, and a required extension that galley does not know.
    Document(const SourceFile& source, BuildContext& context);

    [[nodiscard]] const Json& root() const noexcept { return json_->root(); }
    [[nodiscard]] const BufferView& view(const Json& index) const { return index.in(views_); }
    [[nodiscard]] const Json& accessor(const Json& index) const { return index.in(accessors_); }

    /// As `parallel_for`, unless the files are too small to be worth waking other threads for.
    void for_each(std::size_t count, const std::function<void(std::size_t)>& body) const;

    /// Counts memory that is about to be allocated, and throws ContentError once the total is out
    /// of all proportion to the size of the files.
    void account_for(std::uint64_t bytes) const;

private:
    ByteRange open(const SourceFile& file);
    ByteRange split_glb(const ByteRange& file);
    void check_version_and_extensions() const;
    ByteRange find_buffer(const Json& buffer, bool is_first, BuildContext& context);
    void find_views(const std::vector<ByteRange>& buffers);

    std::deque<Bytes> loaded_;
    std::map<std::string, ByteRange> files_;
    std::uint64_t source_bytes_ = 0;
    mutable std::atomic<std::uint64_t> decoded_bytes_ = 0;
    std::optional<ByteRange> binary_chunk_;
    std::optional<JsonDocument> json_;
    std::vector<BufferView> views_;
    std::vector<Json> accessors_;
};

}  // namespace galley::pipeline::gltf
