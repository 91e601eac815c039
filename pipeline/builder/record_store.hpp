// The folder OUT/.galley:
//
//     lock      held by the running build
//     records   a frame for each asset, as the last build that finished left them
//     snapshot  see snapshot.hpp
//     journal   exists from the start of a build that has work until its end; each record is added
//               before its output is written, so a killed build leaves no file that is not known
//     staging/  outputs being written
//
// Nothing is synced to the disk. A record is believed only if the output has the digest that it
// gives, so whatever a crash loses or reorders is cooked again.
#pragma once

#include "builder/files.hpp"
#include "builder/record.hpp"

#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

namespace galley::pipeline::builder {

struct RecordPaths {
    explicit RecordPaths(const std::string& out);

    std::string folder;
    std::string lock;
    std::string records;
    std::string snapshot;
    std::string journal;
    std::string staging;
};

/// Failures throw FileError.
class RecordStore {
public:
    /// Encoded records by asset name.
    using Stored = std::unordered_map<std::string_view, std::string_view>;

    /// Reads what is there, and changes nothing. Records after any damage are lost.
    explicit RecordStore(RecordPaths paths);

    [[nodiscard]] const Stored& stored() const { return stored_; }
    [[nodiscard]] std::optional<Record> find(std::string_view name) const;
    /// What the asset read when it was last cooked; 0 if that is not known.
    [[nodiscard]] std::uint64_t source_bytes(std::string_view name) const;

    /// Starts the journal, and clears up after a killed build. The caller holds the lock.
    void begin();
    /// Safe to call from any thread.
    void add(std::string_view record);
    /// Ends the journal. Without `records`, those on disk are still right.
    void commit(const std::optional<std::vector<std::string_view>>& records,
                const std::function<std::string()>& make_snapshot);

    /// Whether the records on disk are other than `stored`.
    [[nodiscard]] bool needs_rewriting() const { return damaged_ || journal_size_ > 0; }

private:
    /// Returns how many bytes were sound.
    std::uint64_t index(std::string_view frames);

    RecordPaths paths_;
    Bytes records_file_;
    Bytes journal_file_;
    Stored stored_;
    bool damaged_ = false;
    std::mutex mutex_;
    std::optional<File> journal_;
    std::uint64_t journal_size_ = 0;
};

}  // namespace galley::pipeline::builder
