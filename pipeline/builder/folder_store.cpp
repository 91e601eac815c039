// A cache in a folder, which several builds may use at once. An entry's time is that of its last
// use. The file `size` holds a running total, so that most builds need not measure the folder.
// No link inside the folder is followed.
#include "builder/archive.hpp"
#include "builder/cache_store.hpp"
#include "builder/paths.hpp"

#include <algorithm>
#include <atomic>
#include <vector>

namespace galley::pipeline::builder {

namespace {

struct StoredFile {
    std::string path;
    Stamp stamp;
};

bool is_hex(std::string_view text, std::size_t digits) {
    return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

class FolderStore final : public CacheStore {
public:
    explicit FolderStore(CacheOptions options) : options_(std::move(options)) {}

    std::optional<Bytes> get(const std::string& key, std::uint64_t largest) override {
        const std::string path = join_path(options_.location, key);
        const FileStatus status = own_status_of(path);
        if (status.kind != FileKind::file || status.stamp.size > largest || is_behind_link(key)) {
            return std::nullopt;
        }
        std::optional<Bytes> bytes = try_read_file(path);
        if (bytes && !options_.read_only) touch(path);
        return bytes;
    }

    void put(const std::string& key, ByteSpan bytes) override {
        const std::string path = join_path(options_.location, key);
        const std::string folder = containing_folder(path);
        if (!wrote_.exchange(true)) {
            make_folders(options_.location);
            total_before_ = swap_total(std::nullopt);
        }
        make_folder(containing_folder(folder));
        make_folder(folder);
        replace_file(path, folder, bytes);
        added_ += bytes.size();
    }

    void finish() override {
        if (!wrote_) return;
        const bool is_known_to_fit =
            total_before_ && *total_before_ + added_ <= options_.size_limit;
        // A total that has come back meanwhile is another build's, which may lack these entries.
        if (swap_total(is_known_to_fit ? *total_before_ + added_ : trim()))
            swap_total(std::nullopt);
    }

private:
    [[nodiscard]] bool is_behind_link(std::string_view key) const {
        for (std::string_view folder = folder_of(key); !folder.empty();
             folder = folder_of(folder)) {
            const std::string path = join_path(options_.location, folder);
            if (own_status_of(path).kind == FileKind::link) return true;
        }
        return false;
    }

    /// There is no total while a build writes, so after a killed one the folder is measured.
    std::optional<std::uint64_t> swap_total(const std::optional<std::uint64_t>& total) const {
        const File file = File::open_to_update(join_path(options_.location, "size"));
        file.lock([] {});
        const Bytes stored = try_read_file(file.path()).value_or(Bytes());
        file.truncate(0);
        if (total) file.write(0, bytes_of(make_frame(encode(*total))));
        std::string_view frame = chars_of(stored);
        const std::optional<std::string_view> payload = take_frame(frame);
        return payload ? try_decode<std::uint64_t>(*payload) : std::nullopt;
    }

    /// Only files that have the name and the place of an entry, or of one half written.
    [[nodiscard]] std::vector<StoredFile> list_entries() const {
        std::vector<StoredFile> files;
        for (const std::string_view kind : {"records", "files"}) {
            const std::string top = join_path(options_.location, kind);
            if (own_status_of(top).kind != FileKind::folder) continue;
            for (const FolderEntry& shard : list_folder(top)) {
                if (shard.kind != FileKind::folder || !is_hex(shard.leaf, 2)) continue;
                const std::string folder = join_path(top, shard.leaf);
                for (const FolderEntry& entry : list_folder(folder)) {
                    if (!is_hex(entry.leaf, 32) && !entry.leaf.starts_with(".galley-")) continue;
                    const std::string path = join_path(folder, entry.leaf);
                    files.push_back({path, status_of(path).stamp});
                }
            }
        }
        return files;
    }

    /// Removes the entries that were used longest ago, and returns the size of the rest.
    [[nodiscard]] std::uint64_t trim() const {
        std::vector<StoredFile> files = list_entries();
        std::uint64_t total = 0;
        for (const StoredFile& file : files) total += file.stamp.size;
        if (total <= options_.size_limit) return total;

        // With room to spare, so that the next build need not do this again.
        const std::uint64_t goal = options_.size_limit / 10 * 9;
        std::ranges::sort(files, {}, [](const StoredFile& file) { return file.stamp.modified; });
        for (const StoredFile& file : files) {
            if (total <= goal) break;
            if (remove_file(file.path)) total -= file.stamp.size;
        }
        return total;
    }

    CacheOptions options_;
    std::atomic<bool> wrote_ = false;
    std::optional<std::uint64_t> total_before_;
    std::atomic<std::uint64_t> added_ = 0;
};

}  // namespace

std::unique_ptr<CacheStore> make_folder_store(const CacheOptions& options) {
    return std::make_unique<FolderStore>(options);
}

}  // namespace galley::pipeline::builder
