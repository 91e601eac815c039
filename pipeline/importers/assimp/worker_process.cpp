#include "importers/assimp/worker_process.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <system_error>
#include <utility>

namespace galley::pipeline::assimp {

const char* worker_path_at_build();

namespace {

constexpr const char* program_name = "galley-assimp";

/// Beside this program, or where the build found it, or else a name for PATH to find.
std::string find_worker() {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::path self = os::own_program();
    if (const fs::path beside = self.parent_path() / program_name;
        !self.empty() && fs::exists(beside, error)) {
        return beside;
    }
    return fs::exists(worker_path_at_build(), error) ? worker_path_at_build() : program_name;
}

}  // namespace

WorkerProcess::WorkerProcess() {
    std::string program = find_worker();
    try {
        const auto [ours, theirs] = os::open_socket_pair();
        connection_.emplace(ours);
        process_ = os::start_process(std::move(program), theirs, worker_socket);
    } catch (const std::system_error& error) {
        throw ContentError(
            fmt::format("cannot start {}, which belongs beside this program or on PATH: {}",
                        program_name, error.code().message()));
    }
}

WorkerProcess::~WorkerProcess() {
    if (process_) stop();
}

WorkerProcess::Ending WorkerProcess::stop() {
    const os::ProcessEnding ending = os::end_process(*std::exchange(process_, std::nullopt));
    if (ending.out_of_time) return Ending::out_of_time;
    return ending.could_not_load ? Ending::could_not_load : Ending::crashed;
}

}  // namespace galley::pipeline::assimp
