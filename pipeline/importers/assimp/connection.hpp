// What a build and its Assimp worker say to each other. The build sends a `Job` and the source.
// The worker sends any number of `FileWanted`, each answered with a file, and then an `Outcome`.
#pragma once

#include <galley/pipeline/scene_content.hpp>
#include <galley/pipeline/source_file.hpp>

#include <memory>
#include <stdexcept>
#include <variant>

namespace galley::pipeline::assimp {

/// Raised whenever these messages, the DOM or the worker's output change.
inline constexpr std::uint32_t worker_version = 1;

/// The worker's end of the socket.
inline constexpr int worker_socket = 3;

/// What an import may use, where a setting says.
struct Allowance {
    std::optional<float> seconds;
    std::optional<float> mebibytes;

    /// Of processor time, for files of `bytes` in all.
    [[nodiscard]] double seconds_for(std::uint64_t bytes) const {
        return seconds.value_or(10 + static_cast<float>(bytes) * 2e-6F);
    }
    [[nodiscard]] double mebibytes_for(std::uint64_t bytes) const {
        return mebibytes.value_or(1024 + static_cast<float>(bytes) * 1e-4F);
    }

    void serialize(auto& archive) { archive(seconds, mebibytes); }
};

struct Job {
    std::uint32_t version = worker_version;
    /// With no folder.
    std::string file_name;
    Allowance allowance;

    void serialize(auto& archive) { archive(version, file_name, allowance); }
};

struct FileWanted {
    /// From the source's folder.
    std::string path;

    void serialize(auto& archive) { archive(path); }
};

struct Outcome {
    SceneContent scene;
    std::vector<std::string> warnings;
    std::optional<std::string> error;

    void serialize(auto& archive) { archive(scene, warnings, error); }
};

using Report = std::variant<FileWanted, Outcome>;

/// The other process has gone, is silent for too long, or makes no sense.
class ConnectionLost : public std::runtime_error {
public:
    ConnectionLost() : std::runtime_error("the connection is lost") {}
};

/// One end of the socket, which it owns. Each call may throw ConnectionLost.
class Connection {
public:
    explicit Connection(int socket);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    /// How long a receive waits for the next byte.
    void set_patience(double seconds);

    void send(const Job& job);
    void send(const Report& report);
    /// Null says that there is no such file.
    void send_file(const SourceFile* file);

    [[nodiscard]] Job receive_job();
    [[nodiscard]] Report receive_report();
    [[nodiscard]] std::optional<Bytes> receive_file();

private:
    class Stream;
    std::unique_ptr<Stream> stream_;
};

}  // namespace galley::pipeline::assimp
