#include <galley/pipeline/pack.hpp>

#include "builder/archive.hpp"
#include "builder/pack_inputs.hpp"
#include "builder/paths.hpp"
#include "builder/record_store.hpp"
#include "builder/snapshot.hpp"

#include <galley/pipeline/parallel.hpp>

#include <fmt/core.h>
#include <zstd.h>

#include <algorithm>
#include <optional>
#include <span>

namespace galley::pipeline {

namespace {

using namespace builder;
using format::PackEncoding;
using format::PackEntry;

constexpr int zstd_level = 9;
/// How much is read and compressed at a time.
constexpr std::uint64_t batch_bytes = 64 << 20;

struct Member {
    std::string path;
    Digest digest;
    PackEntry entry;
};

/// Keeps builds out of the folder, where it is one of theirs.
std::optional<File> hold_folder(const PackOptions& options) {
    const RecordPaths paths(options.cooked);
    if (status_of(paths.lock).kind != FileKind::file) return std::nullopt;
    File lock = File::open_to_read(paths.lock);
    lock.lock(options.on_wait, Access::shared);
    if (status_of(paths.journal).kind != FileKind::missing) {
        throw FileError(options.cooked, "the last build here did not finish; build again");
    }
    return lock;
}

ByAssetName<Member> gather(const PackOptions& options) {
    const ByAssetName<std::string> paths = list_cooked_files(options.cooked, options.follow_links);
    if (paths.empty()) throw FileError(options.cooked, "the folder holds no cooked assets");
    ByAssetName<Member> members;
    std::vector<Member*> unread;
    const auto include = [&](const std::string& name) {
        const auto found = paths.find(name);
        if (found == paths.end()) return false;
        const auto [member, is_new] = members.try_emplace(found->first, Member{found->second});
        if (is_new) unread.push_back(&member->second);
        return true;
    };
    for (const std::string& name : options.names) {
        if (!include(name))
            throw FileError(options.cooked, fmt::format("no asset is named `{}`", name));
    }
    if (options.names.empty()) {
        for (const auto& [name, path] : paths) include(name);
    }

    while (!unread.empty()) {
        const std::vector<Member*> level = std::exchange(unread, {});
        std::vector<std::vector<std::string>> references(level.size());
        parallel_for(level.size(), [&](std::size_t i) {
            CookedFile file = read_cooked_file(level[i]->path);
            level[i]->digest = hash_bytes(file.bytes);
            level[i]->entry = {.size = file.bytes.size(),
                               .checksum = file.header.checksum,
                               .kind = file.header.kind};
            references[i] = std::move(file.references);
        });
        for (std::size_t i = 0; i < level.size(); ++i) {
            for (const std::string& name : references[i]) {
                if (include(name)) continue;
                throw FileError(level[i]->path,
                                fmt::format("it refers to `{}`, which is not cooked", name));
            }
        }
    }
    return members;
}

void reduce_to_patch(ByAssetName<Member>& members, std::span<const std::string> bases) {
    ByAssetName<PackEntry> shipped;
    for (const std::string& base : bases) mount_pack_index(base, shipped);
    for (const auto& [name, old] : shipped) {
        const auto [member, is_gone] =
            members.try_emplace(name, Member{.entry = {.encoding = PackEncoding::deleted}});
        const PackEntry& entry = member->second.entry;
        if (!is_gone && entry.size == old.size && entry.checksum == old.checksum) {
            members.erase(member);
        }
    }
}

/// An asset that failed has no output, and a patch would take it away from players.
void refuse_deletions_after_failure(const std::string& cooked, const ByAssetName<Member>& members) {
    const auto gone = std::ranges::find(members, PackEncoding::deleted,
                                        [](const auto& it) { return it.second.entry.encoding; });
    if (gone == members.end() || Snapshot(RecordPaths(cooked).snapshot).summary().configuration)
        return;
    throw FileError(cooked,
                    fmt::format("the last build here had failures, so the patch may be wrong "
                                "to delete `{}`; mend them and build again",
                                gone->first));
}

/// Compression pays if it saves an eighth, and at least a block of the disk.
Bytes stored_form(Member& member) {
    Bytes whole = read_cooked_file(member.path).bytes;
    if (hash_bytes(whole) != member.digest) {
        throw FileError(member.path, "the file changed while it was packed");
    }
    const std::size_t least_saving = std::max<std::size_t>(whole.size() / 8, 4096);
    if (whole.size() <= least_saving) return whole;
    Bytes packed(whole.size() - least_saving);
    const std::size_t size =
        ZSTD_compress(packed.data(), packed.size(), whole.data(), whole.size(), zstd_level);
    if (ZSTD_isError(size) != 0 || size * format::pack_max_expansion < whole.size()) return whole;
    packed.resize(size);
    member.entry.encoding = PackEncoding::zstd;
    return packed;
}

/// Returns where the data ends.
std::uint64_t write_data(const File& pack, std::uint64_t end, ByAssetName<Member>& members) {
    std::map<Digest, const Member*> first_with;
    std::vector<Member*> distinct;
    for (auto& [name, member] : members) {
        if (member.entry.encoding == PackEncoding::deleted) continue;
        if (first_with.emplace(member.digest, &member).second) distinct.push_back(&member);
    }
    for (std::span rest(distinct); !rest.empty();) {
        std::size_t count = 0;
        for (std::uint64_t bytes = 0; count < rest.size() && bytes < batch_bytes; ++count) {
            bytes += rest[count]->entry.size;
        }
        std::vector<Bytes> stored(count);
        parallel_for(count, [&](std::size_t i) { stored[i] = stored_form(*rest[i]); });
        for (std::size_t i = 0; i < count; ++i) {
            PackEntry& entry = rest[i]->entry;
            entry.offset = range_count(end, format::data_alignment) * format::data_alignment;
            entry.stored_size = stored[i].size();
            pack.write(entry.offset, stored[i]);
            end = entry.offset + entry.stored_size;
        }
        rest = rest.subspan(count);
    }
    for (auto& [name, member] : members) {
        if (member.entry.encoding == PackEncoding::deleted) continue;
        member.entry = first_with.at(member.digest)->entry;
    }
    return end;
}

void write_members(const File& pack, ByAssetName<Member>& members) {
    std::string names;
    for (const auto& [name, member] : members) names += name;
    format::PackHeader header{.magic = format::pack_magic,
                              .version = format::pack_version,
                              .entry_count = static_cast<std::uint32_t>(members.size()),
                              .names_size = static_cast<std::uint32_t>(names.size())};
    header.size = write_data(pack, format::pack_index_end(header), members);

    Encoder entries;
    std::uint32_t name_offset = 0;
    for (auto& [name, member] : members) {
        member.entry.name_size = name.size();
        member.entry.name_offset = std::exchange(name_offset, name_offset + name.size());
        entries(member.entry);
    }
    entries.bytes += names;
    header.checksum = checksum_after_header(encode(header) + entries.bytes);
    pack.write(0, bytes_of(encode(header) + entries.bytes));
}

}  // namespace

PackResult write_pack(const PackOptions& options) {
    if (status_of(options.cooked).kind != FileKind::folder) {
        throw UsageError(options.cooked, "there is no such folder");
    }
    for (const std::string& base : options.bases) {
        if (status_of(base).kind != FileKind::file) throw UsageError(base, "there is no such file");
        if (real_path(base) == real_path(options.pack)) {
            throw UsageError(base, "a patch cannot replace its own base");
        }
    }
    const FileKind existing = status_of(options.pack).kind;
    if (existing != FileKind::missing && existing != FileKind::file) {
        throw UsageError(options.pack, "a pack must be a regular file");
    }
    const std::optional<File> lock = hold_folder(options);
    ByAssetName<Member> members = gather(options);
    reduce_to_patch(members, options.bases);
    if (lock) refuse_deletions_after_failure(options.cooked, members);

    const std::string folder = containing_folder(options.pack);
    make_folders(folder);
    PackResult result;
    result.pack_bytes = replace_file(options.pack, folder, [&](const File& pack) {
                            write_members(pack, members);
                        }).size;
    for (const auto& [name, member] : members) {
        ++(member.entry.encoding == PackEncoding::deleted ? result.deleted : result.assets);
        result.cooked_bytes += member.entry.size;
    }
    return result;
}

}  // namespace galley::pipeline
