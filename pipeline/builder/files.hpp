// The builder's calls to the operating system. A failure throws FileError.
#pragma once

#include <galley/pipeline/array.hpp>
#include <galley/pipeline/build.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace galley::pipeline::builder {

using ByteSpan = std::span<const std::byte>;

inline ByteSpan bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }
inline std::string_view chars_of(ByteSpan bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Nanoseconds since 1970.
using FileTime = std::int64_t;

/// What changes when a file does. All zero for a file that is not there.
struct Stamp {
    std::uint64_t size = 0;
    std::uint64_t inode = 0;
    FileTime modified = 0;
    FileTime changed = 0;

    bool operator==(const Stamp&) const = default;
    void serialize(auto& archive) { archive(size, inode, modified, changed); }
};

/// The earliest time that a file written from now on can be given.
FileTime file_clock();

/// Whether every edit made after `now` is sure to change the stamp. It is not while the clock tick
/// of the last edit lasts.
bool is_settled(const Stamp& stamp, FileTime now);

enum class FileKind : std::uint8_t { missing, file, folder, link, other };

struct FileStatus {
    FileKind kind = FileKind::missing;
    Stamp stamp;
};

/// Of what `path` leads to, through any links.
FileStatus status_of(const std::string& path);
/// Of `path` itself, which may be a link.
FileStatus own_status_of(const std::string& path);

enum class Access : std::uint8_t { sole, shared };

class File {
public:
    static File open_to_read(const std::string& path);
    /// Makes the file if there is none. Refuses a link.
    static File open_to_update(const std::string& path);
    /// Makes a file with a new name in `folder`.
    static File create_temporary(const std::string& folder);
    /// For `stamp_of` alone. Gives none if there is no such folder.
    static std::optional<File> open_folder(const std::string& path);

    File(File&& other) noexcept
        : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}
    File& operator=(File&&) = delete;
    ~File();

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] FileStatus status() const;
    /// Of an entry of this folder.
    [[nodiscard]] Stamp stamp_of(const char* leaf) const;

    /// Fills `window`, or throws.
    void read(std::uint64_t offset, std::span<std::byte> window) const;
    void write(std::uint64_t offset, ByteSpan bytes) const;
    void truncate(std::uint64_t size) const;
    /// Holds the file against other processes until it is closed.
    void lock(const std::function<void()>& before_waiting, Access access = Access::sole) const;

private:
    File(std::string path, int flags);
    File(int descriptor, std::string path) : descriptor_(descriptor), path_(std::move(path)) {}

    int descriptor_;
    std::string path_;
};

/// None if it cannot be read.
std::optional<Bytes> try_read_file(const std::string& path);

/// The same for a file that galley wrote, in whose place a link is as good as nothing.
std::optional<Bytes> try_read_own_file(const std::string& path);

/// Has `fill` write a file in `staging`, then renames that to `path`, so that `path` is never seen
/// half written.
Stamp replace_file(const std::string& path, const std::string& staging,
                   const std::function<void(const File&)>& fill);
Stamp replace_file(const std::string& path, const std::string& staging, ByteSpan bytes);

/// Writes a file that the user named, with its folders. A device or a pipe is written in place,
/// but a link is replaced.
void save_file(const std::string& path, std::string_view text);

struct FolderEntry {
    std::string leaf;
    FileKind kind{};
};

/// In no order.
std::vector<FolderEntry> list_folder(const std::string& path);

/// Makes one folder unless it exists. Refuses a link in its place.
void make_folder(const std::string& path);
void make_folders(const std::string& path);
/// These return whether it was there to remove.
bool remove_file(const std::string& path);
bool remove_empty_folder(const std::string& path);
/// Sets the time of a file, or of a link itself, to now, if that is allowed.
void touch(const std::string& path);

/// The absolute path with no links, or none if it leads nowhere.
std::optional<std::string> real_path(const std::string& path);

/// What this process can hope to use: the least of the machine's, its container's and its own
/// limit.
std::uint64_t memory_size();

/// Waits for changes to the entries of some folders.
class FolderWatcher {
public:
    FolderWatcher();
    FolderWatcher(const FolderWatcher&) = delete;
    FolderWatcher& operator=(const FolderWatcher&) = delete;
    ~FolderWatcher();

    /// Returns whether the folder exists and was not watched before.
    bool add(const std::string& folder, std::string_view name);
    /// Returns once something has changed and a moment has passed in quiet. Gives the files that
    /// were written or moved in, each under the `name` of its folder.
    [[nodiscard]] std::set<std::string> wait() const;

private:
    int descriptor_;
    std::map<int, std::string> names_by_watch_;
};

}  // namespace galley::pipeline::builder
