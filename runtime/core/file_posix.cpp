#include <galley/detail/file.hpp>

#include <galley/source.hpp>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>

namespace galley::detail {
namespace {

Error last_error() noexcept {
    const auto failed = [](const char* cause) { return Error{ErrorCode::read_failed, cause}; };
    switch (errno) {
        case ENOENT:
        case ENOTDIR:
        case ENAMETOOLONG: return not_found;
        case ELOOP: return failed("the path has a symbolic link, which a mount does not follow");
        case EACCES: return failed("permission to read is denied");
        case EMFILE:
        case ENFILE: return failed("too many files are open");
        default: return failed("the system could not read the file");
    }
}

Result<int> open_at(int folder, std::string_view path, int flags) noexcept {
    std::array<char, PATH_MAX> terminated;
    if (path.size() >= terminated.size()) return not_found;
    *std::ranges::copy(path, terminated.begin()).out = '\0';

    // Without O_NONBLOCK, a pipe in a file's place would hang the load.
    const int descriptor =
        ::openat(folder, terminated.data(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | flags);
    if (descriptor < 0) return last_error();
    return descriptor;
}

int descriptor_of(std::intptr_t handle) noexcept { return static_cast<int>(handle); }

}  // namespace

File::~File() {
    if (handle_ >= 0) ::close(descriptor_of(handle_));
}

Result<File> File::open(std::string_view path) noexcept {
    const auto descriptor = open_at(AT_FDCWD, path, 0);
    if (descriptor) return File(*descriptor);
    if (descriptor.error().code() != ErrorCode::not_found) return descriptor.error();
    return Error{ErrorCode::not_found, "no such file or folder"};
}

Result<File> File::duplicate(int descriptor) noexcept {
    const int copy = ::fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (copy < 0) return last_error();
    return File(copy);
}

Result<File> File::open_entry(std::string_view name) const noexcept {
    const auto descriptor = open_at(descriptor_of(handle_), name, O_NOFOLLOW);
    if (!descriptor) return descriptor.error();
    return File(*descriptor);
}

void File::for_each_entry(FunctionRef<void(std::string_view)> visit) const noexcept {
    // A listing has a position, so each needs a descriptor of its own.
    auto own = open_entry(".");
    DIR* listing = own ? ::fdopendir(descriptor_of(own->handle_)) : nullptr;
    if (!listing) return;
    own->handle_ = -1;
    while (const dirent* entry = ::readdir(listing)) visit(entry->d_name);
    ::closedir(listing);
}

Result<FileStatus> File::status() const noexcept {
    struct stat facts{};
    if (::fstat(descriptor_of(handle_), &facts) != 0) return last_error();

    const std::array<std::int64_t, 4> identity{static_cast<std::int64_t>(facts.st_ino),
                                               facts.st_size, facts.st_ctim.tv_sec,
                                               facts.st_ctim.tv_nsec};
    FileStatus status{.size = static_cast<std::uint64_t>(facts.st_size),
                      .stamp = XXH3_64bits(identity.data(), sizeof identity)};
    if (S_ISREG(facts.st_mode)) status.type = FileStatus::Type::file;
    if (S_ISDIR(facts.st_mode)) status.type = FileStatus::Type::folder;
    return status;
}

Result<> File::read(std::uint64_t offset, std::span<std::byte> out) const noexcept {
    while (!out.empty()) {
        const ssize_t size =
            ::pread(descriptor_of(handle_), out.data(), out.size(), static_cast<off_t>(offset));
        if (size < 0 && errno == EINTR) continue;
        if (size < 0) return last_error();
        if (size == 0) return Error{ErrorCode::corrupt, "the file is cut short"};
        offset += static_cast<std::uint64_t>(size);
        out = out.subspan(static_cast<std::size_t>(size));
    }
    return {};
}

}  // namespace galley::detail
