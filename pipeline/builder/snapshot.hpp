// The stamp of every file and folder that a build looked at. If they are all the same, and so are
// the tools and the options, the next build has nothing to do, and finds that out without listing
// a folder, matching a rule or reading a record. Otherwise the stamps still spare it most hashing.
#pragma once

#include "builder/digest.hpp"
#include "builder/files.hpp"

#include <galley/pipeline/build.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace galley::pipeline::builder {

enum class Side : std::uint8_t { source, output };

/// Files' digests by name, each good for one stamp.
class KnownDigests {
public:
    struct Entry {
        Stamp stamp;
        std::optional<Digest> digest;
    };

    std::unordered_map<std::string, Entry> entries;

    [[nodiscard]] std::optional<Digest> find(const std::string& name, const Stamp& stamp) const {
        const auto found = entries.find(name);
        return found != entries.end() && found->second.stamp == stamp ? found->second.digest
                                                                      : std::nullopt;
    }
};

/// What a build with nothing to do says.
struct SnapshotSummary {
    /// Of the tools, the options and galley.toml. None after a failure, which is always tried
    /// again.
    std::optional<Digest> configuration;
    std::uint64_t assets = 0;
    std::uint64_t skipped = 0;
    std::uint64_t source_bytes = 0;
    std::uint64_t cooked_bytes = 0;
    std::vector<Diagnostic> warnings;

    void serialize(auto& archive) {
        archive(configuration, assets, skipped, source_bytes, cooked_bytes, warnings);
    }
};

/// Some of the files of one folder.
struct SnapshotGroup {
    Side side{};
    std::string_view name;
    std::string_view path;
    /// Encoded, so that the thread that checks them is the one that reads them.
    std::string_view entries;

    void serialize(auto& archive) { archive(side, name, path, entries); }
};

class Snapshot {
public:
    /// Empty if the file is missing or damaged.
    explicit Snapshot(const std::string& path);

    [[nodiscard]] const SnapshotSummary& summary() const { return summary_; }
    [[nodiscard]] bool stamps_hold() const;
    [[nodiscard]] KnownDigests digests(Side side) const;
    /// Each source folder that was listed has at least one.
    [[nodiscard]] const std::vector<SnapshotGroup>& groups() const { return groups_; }

private:
    Bytes file_;
    SnapshotSummary summary_;
    std::vector<SnapshotGroup> groups_;
};

class SnapshotWriter {
public:
    void start_folder(Side side, std::string_view name, std::string_view path);
    /// Adds an entry of the current folder, or `.` for the folder itself. An unsettled stamp is
    /// stored as one that matches nothing.
    void add(std::string_view leaf, Stamp stamp, bool settled, const std::optional<Digest>& digest);

    /// The file's bytes.
    [[nodiscard]] std::string finish(const SnapshotSummary& summary);

private:
    void end_group();

    Side side_{};
    std::string name_;
    std::string path_;
    std::string entries_;
    std::string groups_;
    std::uint32_t group_count_ = 0;
};

}  // namespace galley::pipeline::builder
