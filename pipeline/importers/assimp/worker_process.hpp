#pragma once

#include "api/system.hpp"
#include "importers/assimp/connection.hpp"

namespace galley::pipeline::assimp {

/// A running copy of the program galley-assimp. It ends with this object, or with this process.
class WorkerProcess {
public:
    /// Throws ContentError if the program cannot be found or started.
    WorkerProcess();
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    ~WorkerProcess();

    [[nodiscard]] Connection& connection() noexcept { return *connection_; }

    enum class Ending : std::uint8_t { crashed, out_of_time, could_not_load };

    /// Ends a worker whose connection is lost, and says what had become of it.
    Ending stop();

private:
    std::optional<Connection> connection_;
    std::optional<os::ProcessId> process_;
};

}  // namespace galley::pipeline::assimp
