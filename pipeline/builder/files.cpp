#include "builder/files.hpp"

#include "builder/paths.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <memory>
#include <system_error>

namespace galley::pipeline::builder {

namespace {

constexpr FileTime second = 1'000'000'000;

[[noreturn]] void fail(const std::string& path, std::string_view action, int error = errno) {
    throw FileError(path,
                    fmt::format("cannot {}: {}", action, std::generic_category().message(error)));
}

FileTime to_time(const timespec& time) {
    // Unsigned, since a file may claim a time that does not fit.
    return static_cast<FileTime>(static_cast<std::uint64_t>(time.tv_sec) * second + time.tv_nsec);
}

FileKind kind_of(mode_t mode) {
    if (S_ISREG(mode)) return FileKind::file;
    if (S_ISDIR(mode)) return FileKind::folder;
    return S_ISLNK(mode) ? FileKind::link : FileKind::other;
}

FileStatus status_at(int folder, const char* path, int flags) {
    struct stat found{};
    if (fstatat(folder, path, &found, flags) != 0) return {};
    return {kind_of(found.st_mode),
            {static_cast<std::uint64_t>(found.st_size), found.st_ino, to_time(found.st_mtim),
             to_time(found.st_ctim)}};
}

}  // namespace

FileTime file_clock() {
    timespec now{};
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return to_time(now);
}

bool is_settled(const Stamp& stamp, FileTime now) {
    // A round time is the mark of a file system that counts in steps of up to two seconds.
    const FileTime tick = stamp.changed % (second / 100) == 0 ? 2 * second : 0;
    return stamp.changed < now - tick;
}

FileStatus status_of(const std::string& path) { return status_at(AT_FDCWD, path.c_str(), 0); }

FileStatus own_status_of(const std::string& path) {
    return status_at(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW);
}

File::File(std::string path, int flags)
    : descriptor_(open(path.c_str(), flags | O_CLOEXEC, 0666)), path_(std::move(path)) {
    if (descriptor_ < 0) fail(path_, "open the file");
}

File::~File() {
    if (descriptor_ >= 0) close(descriptor_);
}

// Without O_NONBLOCK, opening a pipe would wait for a writer.
File File::open_to_read(const std::string& path) { return {path, O_RDONLY | O_NONBLOCK}; }

File File::open_to_update(const std::string& path) { return {path, O_RDWR | O_CREAT | O_NOFOLLOW}; }

File File::create_temporary(const std::string& folder) {
    static std::atomic<std::uint64_t> count = 0;
    for (;;) {
        std::string path = join_path(folder, fmt::format(".galley-{}-{}.tmp", getpid(), count++));
        const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0) return {descriptor, std::move(path)};
        if (errno != EEXIST) fail(folder, "write the file");
    }
}

std::optional<File> File::open_folder(const std::string& path) {
    const int descriptor = open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return std::nullopt;
    return File(descriptor, std::string());
}

FileStatus File::status() const { return status_at(descriptor_, "", AT_EMPTY_PATH); }

Stamp File::stamp_of(const char* leaf) const { return status_at(descriptor_, leaf, 0).stamp; }

void File::read(std::uint64_t offset, std::span<std::byte> window) const {
    while (!window.empty()) {
        const ssize_t count = TEMP_FAILURE_RETRY(
            pread(descriptor_, window.data(), window.size(), static_cast<off_t>(offset)));
        if (count < 0) fail(path_, "read the file");
        if (count == 0) throw FileError(path_, "the file ends early");
        offset += count;
        window = window.subspan(count);
    }
}

void File::write(std::uint64_t offset, ByteSpan bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = TEMP_FAILURE_RETRY(
            pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)));
        if (count < 0) fail(path_, "write the file");
        offset += count;
        bytes = bytes.subspan(count);
    }
}

void File::truncate(std::uint64_t size) const {
    if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail(path_, "write the file");
}

void File::lock(const std::function<void()>& before_waiting, Access access) const {
    const int kind = access == Access::sole ? LOCK_EX : LOCK_SH;
    if (flock(descriptor_, kind | LOCK_NB) == 0) return;
    if (errno == EWOULDBLOCK) before_waiting();
    if (TEMP_FAILURE_RETRY(flock(descriptor_, kind)) != 0) fail(path_, "lock the file");
}

std::optional<Bytes> try_read_file(const std::string& path) {
    // The first exception in a process costs more than cooking a small asset.
    if (status_of(path).kind != FileKind::file) return std::nullopt;
    try {
        const File file = File::open_to_read(path);
        Bytes bytes(file.status().stamp.size);
        file.read(0, bytes);
        return bytes;
    } catch (const FileError&) {
        return std::nullopt;
    }
}

std::optional<Bytes> try_read_own_file(const std::string& path) {
    return own_status_of(path).kind == FileKind::file ? try_read_file(path) : std::nullopt;
}

Stamp replace_file(const std::string& path, const std::string& staging,
                   const std::function<void(const File&)>& fill) {
    const File file = File::create_temporary(staging);
    try {
        fill(file);
        if (std::rename(file.path().c_str(), path.c_str()) != 0) fail(path, "write the file");
    } catch (const FileError& error) {
        remove_file(file.path());
        if (error.place() == file.path()) throw FileError(path, error.what());
        throw;
    } catch (...) {
        remove_file(file.path());
        throw;
    }
    return file.status().stamp;
}

Stamp replace_file(const std::string& path, const std::string& staging, ByteSpan bytes) {
    return replace_file(path, staging, [&](const File& file) { file.write(0, bytes); });
}

void save_file(const std::string& path, std::string_view text) {
    // These links stand for open files.
    if (own_status_of(path).kind == FileKind::other || path.starts_with("/dev/std") ||
        path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/")) {
        if (!(std::ofstream(path) << text << std::flush)) fail(path, "write the file");
        return;
    }
    const std::string folder = containing_folder(path);
    make_folders(folder);
    replace_file(path, folder, bytes_of(text));
}

std::vector<FolderEntry> list_folder(const std::string& path) {
    const auto close_folder = [](DIR* open) { closedir(open); };
    const std::unique_ptr<DIR, decltype(close_folder)> folder(opendir(path.c_str()));
    if (!folder) fail(path, "list the folder");
    std::vector<FolderEntry> entries;
    for (;;) {
        errno = 0;
        const dirent* entry = readdir(folder.get());
        if (entry == nullptr) break;
        const std::string_view leaf = entry->d_name;
        if (leaf == "." || leaf == "..") continue;
        const FileKind kind =
            entry->d_type != DT_UNKNOWN
                ? kind_of(DTTOIF(entry->d_type))
                : status_at(dirfd(folder.get()), entry->d_name, AT_SYMLINK_NOFOLLOW).kind;
        entries.push_back({std::string(leaf), kind});
    }
    if (errno != 0) fail(path, "list the folder");
    return entries;
}

void make_folder(const std::string& path) {
    if (mkdir(path.c_str(), 0777) == 0) return;
    const int error = errno;
    const FileKind kind = own_status_of(path).kind;
    if (kind == FileKind::link) {
        throw FileError(path, "this is a link, and galley writes through none; remove it");
    }
    if (kind != FileKind::folder) fail(path, "make the folder", error);
}

void make_folders(const std::string& path) {
    std::error_code error;
    std::filesystem::create_directories(path, error);
    if (error) fail(path, "make the folder", error.value());
}

bool remove_file(const std::string& path) { return unlink(path.c_str()) == 0; }

bool remove_empty_folder(const std::string& path) { return rmdir(path.c_str()) == 0; }

void touch(const std::string& path) {
    utimensat(AT_FDCWD, path.c_str(), nullptr, AT_SYMLINK_NOFOLLOW);
}

std::optional<std::string> real_path(const std::string& path) {
    std::error_code error;
    const std::filesystem::path real = std::filesystem::canonical(path, error);
    return error ? std::nullopt : std::optional(real.string());
}

std::uint64_t memory_size() {
    std::uint64_t size = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    if (std::uint64_t limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) {
        size = std::min(size, limit);
    }
    rlimit address_space{};
    getrlimit(RLIMIT_AS, &address_space);
    return std::min<std::uint64_t>(size, address_space.rlim_cur);
}

FolderWatcher::FolderWatcher() : descriptor_(inotify_init1(IN_CLOEXEC)) {
    if (descriptor_ < 0) fail("galley", "watch folders");
}

FolderWatcher::~FolderWatcher() { close(descriptor_); }

bool FolderWatcher::add(const std::string& folder, std::string_view name) {
    const int watch = inotify_add_watch(
        descriptor_, folder.c_str(),
        IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_MOVE_SELF);
    if (watch < 0 && errno == ENOSPC) {
        throw FileError(folder, "cannot watch the folder: raise fs.inotify.max_user_watches");
    }
    return watch >= 0 && names_by_watch_.insert_or_assign(watch, name).second;
}

std::set<std::string> FolderWatcher::wait() const {
    using namespace std::chrono;
    // Editors save in several steps, and a new file is worth little until it is closed. But a
    // folder that is never quiet must not hold builds up.
    constexpr int quiet_milliseconds = 15;
    constexpr int unclosed_milliseconds = 250;
    constexpr auto longest_delay = milliseconds(500);
    pollfd changes{.fd = descriptor_, .events = POLLIN};
    TEMP_FAILURE_RETRY(poll(&changes, 1, -1));
    const auto deadline = steady_clock::now() + longest_delay;
    int unclosed = 0;
    std::set<std::string> saved;
    do {
        std::array<char, 16384> events{};
        const ssize_t size = ::read(descriptor_, events.data(), events.size());
        inotify_event event{};
        for (ssize_t at = 0; at < size; at += sizeof event + event.len) {
            std::memcpy(&event, &events[at], sizeof event);
            if (event.mask == IN_CREATE) ++unclosed;
            if (event.mask == IN_CLOSE_WRITE && unclosed > 0) --unclosed;
            if (event.mask == IN_CLOSE_WRITE || event.mask == IN_MOVED_TO) {
                saved.insert(join_path(names_by_watch_.at(event.wd), &events[at + sizeof event]));
            }
        }
    } while (steady_clock::now() < deadline &&
             poll(&changes, 1, unclosed > 0 ? unclosed_milliseconds : quiet_milliseconds) > 0);
    return saved;
}

}  // namespace galley::pipeline::builder
