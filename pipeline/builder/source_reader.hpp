#pragma once

#include "builder/digest.hpp"
#include "builder/files.hpp"
#include "builder/source_tree.hpp"

#include <galley/pipeline/source_file.hpp>

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace galley::pipeline::builder {

/// Bytes in memory, as a file.
class MemoryReader final : public SourceFile {
public:
    MemoryReader(std::string name, std::shared_ptr<const Bytes> bytes)
        : name_(std::move(name)), bytes_(std::move(bytes)) {}

    [[nodiscard]] const std::string& name() const noexcept override { return name_; }
    [[nodiscard]] std::uint64_t size() const noexcept override { return bytes_->size(); }
    void read(std::uint64_t offset, std::span<std::byte> window) const override;

private:
    std::string name_;
    std::shared_ptr<const Bytes> bytes_;
};

enum class Hashing : bool { off, as_read };

/// A file on disk. A small one is read whole, and a large one is hashed block by block as the
/// windows pass, so that its digest costs no second pass. Failures throw ContentError.
class DiskReader final : public SourceFile {
public:
    DiskReader(std::string name, const std::string& path, Hashing hashing);

    [[nodiscard]] const std::string& name() const noexcept override { return name_; }
    [[nodiscard]] std::uint64_t size() const noexcept override { return opened_.stamp.size; }
    void read(std::uint64_t offset, std::span<std::byte> window) const override;

    /// The file as it was opened.
    [[nodiscard]] const Sighting& opened() const { return opened_; }

    /// The same with its digest, unless hashing is off. Throws if the file has changed since it was
    /// opened. No `read` may be running.
    [[nodiscard]] Sighting finish() const;

private:
    void hash_missed_blocks() const;

    std::string name_;
    Hashing hashing_;
    Sighting opened_;
    /// One of these holds the content.
    Bytes whole_;
    std::optional<File> file_;
    mutable std::vector<Digest> block_digests_;
    mutable std::vector<std::atomic<bool>> block_is_hashed_;
};

}  // namespace galley::pipeline::builder
