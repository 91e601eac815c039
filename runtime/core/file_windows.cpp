// CMake compiles this for Windows alone. The guard is for tools that read every file.
#ifdef _WIN32

#include <galley/detail/file.hpp>

#include <galley/source.hpp>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <io.h>
#include <winternl.h>
#include <xxhash.h>

#include <algorithm>
#include <array>

namespace galley::detail {
namespace {

/// So that a build can replace a file that the game has open.
constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

HANDLE native(std::intptr_t handle) noexcept { return reinterpret_cast<HANDLE>(handle); }
std::intptr_t stored(HANDLE handle) noexcept { return reinterpret_cast<std::intptr_t>(handle); }

Error error_of(DWORD code) noexcept {
    const auto failed = [](const char* cause) { return Error{ErrorCode::read_failed, cause}; };
    switch (code) {
        case ERROR_FILE_NOT_FOUND:
        case ERROR_PATH_NOT_FOUND:
        case ERROR_DIRECTORY:
        case ERROR_INVALID_NAME:
        case ERROR_BAD_PATHNAME:
        case ERROR_FILENAME_EXCED_RANGE: return not_found;
        case ERROR_ACCESS_DENIED: return failed("permission to read is denied");
        case ERROR_SHARING_VIOLATION: return failed("another program has locked the file");
        case ERROR_TOO_MANY_OPEN_FILES: return failed("too many files are open");
        default: return failed("the system could not read the file");
    }
}

/// Returns the length of `text` in UTF-16, or 0 if it is not UTF-8 or does not fit.
std::size_t widen(std::string_view text, std::span<wchar_t> room) noexcept {
    if (text.size() > 3 * room.size()) return 0;
    const int size = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text.data(),
                                         static_cast<int>(text.size()), room.data(),
                                         static_cast<int>(room.size() - 1));
    room[size] = L'\0';
    return size;
}

/// Unlike CreateFileW, this starts from a handle, and takes no name such as `NUL` for a device.
/// An empty name opens `folder` again.
Result<std::intptr_t> open_in(HANDLE folder, std::span<wchar_t> name, ULONG options) noexcept {
    const auto bytes = static_cast<USHORT>(name.size_bytes());
    UNICODE_STRING text{bytes, bytes, name.data()};
    OBJECT_ATTRIBUTES target;
    InitializeObjectAttributes(&target, &text, OBJ_CASE_INSENSITIVE, folder, nullptr);
    HANDLE handle = nullptr;
    IO_STATUS_BLOCK outcome{};
    const NTSTATUS status = NtOpenFile(&handle, FILE_GENERIC_READ, &target, &outcome, share_all,
                                       FILE_SYNCHRONOUS_IO_NONALERT | options);
    if (status < 0) return error_of(RtlNtStatusToDosError(status));
    return stored(handle);
}

}  // namespace

File::~File() {
    if (handle_ != -1) CloseHandle(native(handle_));
}

Result<File> File::open(std::string_view path) noexcept {
    constexpr Error missing{ErrorCode::not_found, "no such file or folder"};
    std::array<wchar_t, 4096> wide;
    if (widen(path, wide) == 0) return missing;
    // The flag lets a folder be opened.
    const HANDLE handle = CreateFileW(wide.data(), GENERIC_READ, share_all, nullptr, OPEN_EXISTING,
                                      FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    if (handle != INVALID_HANDLE_VALUE) return File(stored(handle));
    const Error error = error_of(GetLastError());
    return error.code() == ErrorCode::not_found ? missing : error;
}

Result<File> File::duplicate(int descriptor) noexcept {
    // A copy of the handle would share the caller's position in the file.
    const HANDLE handle =
        ReOpenFile(native(_get_osfhandle(descriptor)), GENERIC_READ, share_all, 0);
    if (handle == INVALID_HANDLE_VALUE) return error_of(GetLastError());
    return File(stored(handle));
}

Result<File> File::open_entry(std::string_view name) const noexcept {
    std::array<wchar_t, 256> room;
    const std::span wide(room.data(), widen(name, room));
    // A colon would name another stream of a file.
    if (wide.empty() || name.contains(':')) return not_found;

    auto handle = open_in(native(handle_), wide, FILE_OPEN_REPARSE_POINT);
    if (!handle) return handle.error();
    File entry(*handle);
    FILE_ATTRIBUTE_TAG_INFO facts{};
    if (!GetFileInformationByHandleEx(native(*handle), FileAttributeTagInfo, &facts,
                                      sizeof facts) ||
        (facts.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0) {
        return entry;
    }
    if (IsReparseTagNameSurrogate(facts.ReparseTag)) {
        return Error{ErrorCode::read_failed,
                     "the path has a symbolic link, which a mount does not follow"};
    }
    // Other reparse points, such as a cloud drive's, stand for the file's own contents.
    handle = open_in(native(handle_), wide, 0);
    if (!handle) return handle.error();
    return File(*handle);
}

void File::for_each_entry(FunctionRef<void(std::string_view)> visit) const noexcept {
    // A listing has a position, so each needs a handle of its own.
    const auto handle = open_in(native(handle_), {}, FILE_DIRECTORY_FILE);
    if (!handle) return;
    const File listing(*handle);

    alignas(FILE_ID_BOTH_DIR_INFO) std::array<std::byte, 2048> batch;
    while (GetFileInformationByHandleEx(native(listing.handle_), FileIdBothDirectoryInfo,
                                        batch.data(), batch.size())) {
        for (const std::byte* next = batch.data(); next;) {
            const auto* entry = reinterpret_cast<const FILE_ID_BOTH_DIR_INFO*>(next);
            std::array<char, 3 * 255> name;
            const int size = WideCharToMultiByte(
                CP_UTF8, 0, entry->FileName, static_cast<int>(entry->FileNameLength / 2),
                name.data(), static_cast<int>(name.size()), nullptr, nullptr);
            visit(std::string_view(name.data(), size));
            next = entry->NextEntryOffset != 0 ? next + entry->NextEntryOffset : nullptr;
        }
    }
}

Result<FileStatus> File::status() const noexcept {
    if (GetFileType(native(handle_)) != FILE_TYPE_DISK) return FileStatus{};
    BY_HANDLE_FILE_INFORMATION facts{};
    FILE_BASIC_INFO times{};
    if (!GetFileInformationByHandle(native(handle_), &facts) ||
        !GetFileInformationByHandleEx(native(handle_), FileBasicInfo, &times, sizeof times)) {
        return error_of(GetLastError());
    }

    const std::uint64_t size = std::uint64_t{facts.nFileSizeHigh} << 32U | facts.nFileSizeLow;
    const std::array<std::uint64_t, 4> identity{
        std::uint64_t{facts.nFileIndexHigh} << 32U | facts.nFileIndexLow, size,
        static_cast<std::uint64_t>(times.LastWriteTime.QuadPart),
        static_cast<std::uint64_t>(times.ChangeTime.QuadPart)};
    const bool is_folder = (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
    return FileStatus{.type = is_folder ? FileStatus::Type::folder : FileStatus::Type::file,
                      .size = size,
                      .stamp = XXH3_64bits(identity.data(), sizeof identity)};
}

Result<> File::read(std::uint64_t offset, std::span<std::byte> out) const noexcept {
    while (!out.empty()) {
        OVERLAPPED place{};
        place.Offset = static_cast<DWORD>(offset);
        place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
        const auto wanted = static_cast<DWORD>(std::min<std::size_t>(out.size(), 1U << 30U));
        DWORD size = 0;
        if (!ReadFile(native(handle_), out.data(), wanted, &size, &place) &&
            GetLastError() != ERROR_HANDLE_EOF) {
            return error_of(GetLastError());
        }
        if (size == 0) return Error{ErrorCode::corrupt, "the file is cut short"};
        offset += size;
        out = out.subspan(size);
    }
    return {};
}

}  // namespace galley::detail

#endif
