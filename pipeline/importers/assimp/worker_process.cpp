#include "importers/assimp/worker_process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>

namespace galley::pipeline::assimp {

const char* worker_path_at_build();

namespace {

constexpr const char* program_name = "galley-assimp";

/// Beside this program, or where the build found it, or else a name for PATH to find.
std::string find_worker() {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::path self = fs::read_symlink("/proc/self/exe", error);
    if (const fs::path beside = self.parent_path() / program_name;
        !error && fs::exists(beside, error)) {
        return beside;
    }
    return fs::exists(worker_path_at_build(), error) ? worker_path_at_build() : program_name;
}

/// Returns an `errno` value.
int spawn(std::string program, int socket, pid_t& process) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, worker_socket);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    }
    const std::array<char*, 2> arguments{program.data(), nullptr};
    const int error =
        posix_spawnp(&process, program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

[[noreturn]] void fail_to_start(int error) {
    throw ContentError(
        fmt::format("cannot start {}, which belongs beside this program or on PATH: {}",
                    program_name, std::generic_category().message(error)));
}

}  // namespace

WorkerProcess::WorkerProcess() {
    std::array<int, 2> sockets{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
        fail_to_start(errno);
    }
    connection_.emplace(sockets[0]);
    const int error = spawn(find_worker(), sockets[1], process_);
    close(sockets[1]);
    if (error != 0) fail_to_start(error);
}

WorkerProcess::~WorkerProcess() {
    if (process_ != 0) stop();
}

WorkerProcess::Ending WorkerProcess::stop() {
    // A process that is already on its way out keeps its own status.
    kill(process_, SIGKILL);
    int status = 0;
    while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
    }
    process_ = 0;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) return Ending::out_of_time;
    return WIFEXITED(status) && WEXITSTATUS(status) == 127 ? Ending::could_not_load
                                                           : Ending::crashed;
}

}  // namespace galley::pipeline::assimp
