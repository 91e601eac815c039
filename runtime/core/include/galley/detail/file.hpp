// All the system calls that the runtime makes: see file_posix.cpp and file_windows.cpp.
#pragma once

#include <galley/allocator.hpp>
#include <galley/function_ref.hpp>
#include <galley/result.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

namespace galley::detail {

struct FileStatus {
    enum class Type : std::uint8_t { file, folder, other };

    Type type = Type::other;
    std::uint64_t size = 0;
    /// Changes when the file is written or replaced.
    std::uint64_t stamp = 0;
};

/// An open file or folder. Any threads may use one at once.
class File {
public:
    File() noexcept = default;
    File(File&& other) noexcept : handle_(std::exchange(other.handle_, -1)) {}
    File& operator=(File other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~File();

    static Result<File> open(std::string_view path) noexcept;
    /// Another handle on a file that the caller has open. On Windows `descriptor` is the C
    /// library's.
    static Result<File> duplicate(int descriptor) noexcept;
    /// Opens an entry of this folder, unless it is a symbolic link.
    Result<File> open_entry(std::string_view name) const noexcept;
    void for_each_entry(FunctionRef<void(std::string_view)> visit) const noexcept;

    Result<FileStatus> status() const noexcept;
    /// Fills all of `out`.
    Result<> read(std::uint64_t offset, std::span<std::byte> out) const noexcept;
    Result<Memory> read(std::uint64_t offset, std::uint64_t size,
                        Allocator& allocator) const noexcept {
        auto memory = Memory::allocate(allocator, size);
        if (!memory) return memory;
        if (auto done = read(offset, memory->bytes()); !done) return done.error();
        return memory;
    }

private:
    explicit File(std::intptr_t handle) noexcept : handle_(handle) {}

    /// A descriptor, or a Windows handle.
    std::intptr_t handle_ = -1;
};

}  // namespace galley::detail
