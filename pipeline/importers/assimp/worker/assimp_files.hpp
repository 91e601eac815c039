#pragma once

#include "importers/assimp/connection.hpp"

#include <assimp/IOSystem.hpp>

#include <map>

namespace galley::pipeline::assimp {

/// The files of one job, which only the build can open. The worker's limits grow with them.
class JobFiles {
public:
    /// Receives the source.
    JobFiles(const Job& job, Connection& build);

    [[nodiscard]] const std::string& source_name() const noexcept { return job_.file_name; }
    [[nodiscard]] Bytes& source() { return *files_.at(job_.file_name); }

    /// Null if there is no such file.
    const Bytes* find(std::string_view path);

    /// For `Assimp::Importer::SetIOHandler`, which takes ownership.
    [[nodiscard]] std::unique_ptr<Assimp::IOSystem> io_system();

private:
    void receive(const std::string& path);

    const Job& job_;
    Connection& build_;
    std::map<std::string, std::optional<Bytes>, std::less<>> files_;
    std::uint64_t bytes_ = 0;
};

}  // namespace galley::pipeline::assimp
