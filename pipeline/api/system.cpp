#include "api/system.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <filesystem>
#include <future>
#include <system_error>

namespace galley::pipeline::os {

namespace {

constexpr std::size_t whole_pages(std::size_t bytes) {
    return (bytes + huge_page - 1) / huge_page * huge_page;
}

}  // namespace

void* map_huge_pages(std::size_t bytes) {
    const std::size_t size = whole_pages(bytes);
    void* mapped =
        mmap(nullptr, size + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) throw std::bad_alloc();

    const auto address = reinterpret_cast<std::uintptr_t>(mapped);
    const std::size_t lead = whole_pages(address) - address;
    std::byte* start = static_cast<std::byte*>(mapped) + lead;
    if (lead != 0) munmap(mapped, lead);
    munmap(start + size, huge_page - lead);
#ifdef MADV_HUGEPAGE
    madvise(start, size, MADV_HUGEPAGE);
#endif
    return start;
}

void unmap_huge_pages(void* memory, std::size_t bytes) noexcept {
    munmap(memory, whole_pages(bytes));
}

void run_with_stack(std::size_t bytes, std::function<void()> task) {
    std::packaged_task<void()> packaged(std::move(task));
    std::future<void> result = packaged.get_future();
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, bytes);
    const auto run = [](void* argument) -> void* {
        (*static_cast<std::packaged_task<void()>*>(argument))();
        return nullptr;
    };
    pthread_t thread{};
    const int error = pthread_create(&thread, &attributes, run, &packaged);
    pthread_attr_destroy(&attributes);
    if (error != 0)
        throw std::system_error(error, std::generic_category(), "cannot start a thread");
    pthread_join(thread, nullptr);
    result.get();
}

void* find_in_library(const char* library, const char* name) noexcept {
    void* loaded = dlopen(library, RTLD_LAZY);
    return loaded != nullptr ? dlsym(loaded, name) : nullptr;
}

std::array<int, 2> open_socket_pair() {
    std::array<int, 2> sockets{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
        throw std::system_error(errno, std::generic_category());
    }
    return sockets;
}

void close_socket(int socket) noexcept { close(socket); }

void set_timeout(int socket, double seconds) noexcept {
    const timeval limit{.tv_sec = static_cast<time_t>(seconds) + 1, .tv_usec = 0};
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
        setsockopt(socket, SOL_SOCKET, option, &limit, sizeof limit);
    }
}

bool send_all(int socket, std::span<const char> bytes) noexcept {
    while (!bytes.empty()) {
        const ssize_t sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return false;
        if (sent > 0) bytes = bytes.subspan(static_cast<std::size_t>(sent));
    }
    return true;
}

std::size_t receive_some(int socket, std::span<char> room) noexcept {
    ssize_t size = 0;
    do {
        size = recv(socket, room.data(), room.size(), 0);
    } while (size < 0 && errno == EINTR);
    return size > 0 ? static_cast<std::size_t>(size) : 0;
}

std::string own_program() {
    std::error_code leaves_it_empty;
    return std::filesystem::read_symlink("/proc/self/exe", leaves_it_empty);
}

ProcessId start_process(std::string program, int socket, int known_as) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, known_as);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    }
    const std::array<char*, 2> arguments{program.data(), nullptr};
    pid_t process = 0;
    const int error =
        posix_spawnp(&process, program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(socket);
    if (error != 0) throw std::system_error(error, std::generic_category());
    return ProcessId{process};
}

ProcessEnding end_process(ProcessId process) noexcept {
    const auto id = static_cast<pid_t>(process);
    kill(id, SIGKILL);
    int status = 0;
    while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
    }
    return {.out_of_time = WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF,
            .could_not_load = WIFEXITED(status) && WEXITSTATUS(status) == 127};
}

}  // namespace galley::pipeline::os
