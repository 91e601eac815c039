#include "builder/snapshot.hpp"

#include "builder/archive.hpp"
#include "builder/paths.hpp"

#include <galley/pipeline/parallel.hpp>

#include <algorithm>
#include <atomic>
#include <limits>

namespace galley::pipeline::builder {

namespace {

/// About 250 entries, so that one huge folder is still checked on every core.
constexpr std::size_t group_bytes = 16 << 10;
/// Less than this is checked before a thread could start.
constexpr std::size_t least_parallel_bytes = 64 << 10;

struct StoredEntry {
    /// Ends in a zero, so that it goes to the system as it lies.
    std::string_view leaf;
    Stamp stamp;
    std::optional<Digest> digest;

    void serialize(auto& archive) { archive(leaf, stamp, digest); }
};

/// Returns false as soon as `visit` does, or if the entries are damaged.
template <class Visit>
bool all_entries(const SnapshotGroup& group, const Visit& visit) {
    try {
        for (Decoder entries(group.entries); !entries.at_end();) {
            auto entry = entries.next<StoredEntry>();
            if (!entry.leaf.ends_with('\0')) return false;
            entry.leaf.remove_suffix(1);
            if (!visit(entry)) return false;
        }
        return true;
    } catch (const DamagedData&) {
        return false;
    }
}

bool group_holds(const SnapshotGroup& group) {
    const std::optional<File> folder = File::open_folder(std::string(group.path));
    return folder && all_entries(group, [&](const StoredEntry& entry) {
               // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a zero follows.
               return folder->stamp_of(entry.leaf.data()) == entry.stamp;
           });
}

}  // namespace

Snapshot::Snapshot(const std::string& path) : file_(try_read_own_file(path).value_or(Bytes())) {
    std::string_view bytes = chars_of(file_);
    const std::optional<std::string_view> payload = take_frame(bytes);
    if (!payload) return;
    using Stored = std::pair<SnapshotSummary, std::vector<SnapshotGroup>>;
    std::tie(summary_, groups_) = try_decode<Stored>(*payload).value_or(Stored());
}

bool Snapshot::stamps_hold() const {
    if (file_.size() < least_parallel_bytes) return std::ranges::all_of(groups_, group_holds);
    std::atomic<bool> hold = true;
    parallel_for(groups_.size(), [&](std::size_t group) {
        if (hold && !group_holds(groups_[group])) hold = false;
    });
    return hold;
}

KnownDigests Snapshot::digests(Side side) const {
    KnownDigests known;
    known.entries.reserve(std::min<std::uint64_t>(summary_.assets, file_.size()));
    for (const SnapshotGroup& group : groups_) {
        if (group.side != side) continue;
        all_entries(group, [&](const StoredEntry& entry) {
            known.entries[join_path(group.name, entry.leaf)] = {entry.stamp, entry.digest};
            return true;
        });
    }
    return known;
}

void SnapshotWriter::start_folder(Side side, std::string_view name, std::string_view path) {
    end_group();
    side_ = side;
    name_ = name;
    path_ = path;
}

void SnapshotWriter::add(std::string_view leaf, Stamp stamp, bool settled,
                         const std::optional<Digest>& digest) {
    if (!settled) stamp.size = std::numeric_limits<std::uint64_t>::max();
    Encoder encoder{std::move(entries_)};
    encoder(StoredEntry{std::string(leaf) + '\0', stamp, digest});
    entries_ = std::move(encoder.bytes);
    if (entries_.size() >= group_bytes) end_group();
}

void SnapshotWriter::end_group() {
    if (entries_.empty()) return;
    groups_ += encode(SnapshotGroup{side_, name_, path_, entries_});
    entries_.clear();
    ++group_count_;
}

std::string SnapshotWriter::finish(const SnapshotSummary& summary) {
    end_group();
    return make_frame(encode(summary, group_count_) + groups_);
}

}  // namespace galley::pipeline::builder
