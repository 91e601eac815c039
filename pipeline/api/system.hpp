// The pipeline's system calls for memory, threads, libraries and processes. Those for files are in
// builder/files.hpp.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <string>

namespace galley::pipeline::os {

inline constexpr std::size_t huge_page = std::size_t{2} << 20U;

/// Whole huge pages that hold `bytes`. Throws std::bad_alloc.
[[nodiscard]] void* map_huge_pages(std::size_t bytes);
void unmap_huge_pages(void* memory, std::size_t bytes) noexcept;

/// Runs `task` on a new thread with a stack of `bytes`, and throws what it throws. Throws
/// std::system_error if there is no room for the thread.
void run_with_stack(std::size_t bytes, std::function<void()> task);

/// A function of the shared library `library`, which stays loaded. Null if either is missing.
[[nodiscard]] void* find_in_library(const char* library, const char* name) noexcept;

/// Two connected sockets, which no child inherits. Throws std::system_error.
[[nodiscard]] std::array<int, 2> open_socket_pair();
void close_socket(int socket) noexcept;
/// Makes a send or a receive fail once it has waited this long, or up to a second more.
void set_timeout(int socket, double seconds) noexcept;
/// False if the other end has gone.
[[nodiscard]] bool send_all(int socket, std::span<const char> bytes) noexcept;
/// How many bytes came: 0 if the other end has gone.
[[nodiscard]] std::size_t receive_some(int socket, std::span<char> room) noexcept;

/// The file of the running program, or nothing if the system does not say.
[[nodiscard]] std::string own_program();

enum class ProcessId : int {};

/// Starts `program`, a path or a name on PATH, with no standard streams and with `socket` as its
/// descriptor `known_as`. Closes `socket` here in any case. Throws std::system_error.
[[nodiscard]] ProcessId start_process(std::string program, int socket, int known_as);

struct ProcessEnding {
    /// It used up the processor time that it had allowed itself.
    bool out_of_time = false;
    /// The system could not load it or one of its libraries.
    bool could_not_load = false;
};

/// Kills the process and waits for it. One that is already on its way out keeps its own ending.
ProcessEnding end_process(ProcessId process) noexcept;

}  // namespace galley::pipeline::os
