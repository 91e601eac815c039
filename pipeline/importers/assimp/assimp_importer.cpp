#include "importers/assimp/assimp_importer.hpp"

#include "importers/assimp/stated_counts.hpp"
#include "importers/assimp/worker_process.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <mutex>

namespace galley::pipeline {

namespace assimp {
namespace {

/// A worker that has read more than this is not kept, so that its memory goes back at once.
constexpr std::uint64_t largest_job_before_reuse = std::uint64_t{16} << 20U;

class IdleWorkers {
public:
    /// Null if there is none.
    std::unique_ptr<WorkerProcess> take() {
        const std::scoped_lock lock(mutex_);
        if (workers_.empty()) return nullptr;
        std::unique_ptr<WorkerProcess> worker = std::move(workers_.back());
        workers_.pop_back();
        return worker;
    }

    void add(std::unique_ptr<WorkerProcess> worker) {
        const std::scoped_lock lock(mutex_);
        workers_.push_back(std::move(worker));
    }

private:
    std::mutex mutex_;
    std::vector<std::unique_ptr<WorkerProcess>> workers_;
};

/// One run of one job.
class Attempt {
public:
    Attempt(Connection& connection, const Allowance& allowance, BuildContext& context)
        : connection_(connection), allowance_(allowance), context_(context) {}

    Outcome run(const SourceFile& source) {
        connection_.send(Job{.file_name = source.name().substr(source.name().rfind('/') + 1),
                             .allowance = allowance_});
        send(&source);
        while (true) {
            Report report = connection_.receive_report();
            if (auto* outcome = std::get_if<Outcome>(&report)) return std::move(*outcome);
            send(find(std::get<FileWanted>(report).path));
        }
    }

    [[nodiscard]] std::uint64_t bytes_sent() const { return bytes_sent_; }

private:
    const SourceFile* find(const std::string& path) {
        for (const PathSyntax syntax : {PathSyntax::plain, PathSyntax::uri}) {
            const auto name =
                context_.locate({.written = path, .syntax = syntax}, Search::nowhere_else);
            if (name) return &context_.open(*name);
        }
        return nullptr;
    }

    void send(const SourceFile* file) {
        if (file != nullptr) bytes_sent_ += file->size();
        // The worker limits its own processor time. This is for one that has stopped using any.
        connection_.set_patience(60 + 10 * allowance_.seconds_for(bytes_sent_));
        connection_.send_file(file);
    }

    Connection& connection_;
    const Allowance& allowance_;
    BuildContext& context_;
    std::uint64_t bytes_sent_ = 0;
};

std::string explain(WorkerProcess::Ending ending, double seconds) {
    if (ending == WorkerProcess::Ending::out_of_time) {
        return fmt::format(
            "Assimp did not finish in {:.3g} s; the file is probably damaged, or else "
            "raise `assimp_seconds`",
            seconds);
    }
    if (ending == WorkerProcess::Ending::could_not_load) {
        return "galley-assimp cannot load its libraries; install Assimp";
    }
    return "Assimp crashed on this file, which is probably damaged or cut short";
}

Outcome run_in_worker(const SourceFile& source, const Allowance& allowance, BuildContext& context) {
    static IdleWorkers idle;
    for (std::unique_ptr<WorkerProcess> worker = idle.take();; worker.reset()) {
        const bool is_fresh = worker == nullptr;
        if (is_fresh) worker = std::make_unique<WorkerProcess>();
        Attempt attempt(worker->connection(), allowance, context);
        try {
            Outcome outcome = attempt.run(source);
            // A file that Assimp gave up on may have damaged the worker's memory.
            if (!outcome.error && attempt.bytes_sent() <= largest_job_before_reuse) {
                idle.add(std::move(worker));
            }
            return outcome;
        } catch (const ConnectionLost&) {
            const WorkerProcess::Ending ending = worker->stop();
            // A used worker's crash may be an earlier file's doing, so a fresh one decides.
            if (is_fresh || ending != WorkerProcess::Ending::crashed) {
                throw ContentError(explain(ending, allowance.seconds_for(attempt.bytes_sent())));
            }
        }
    }
}

}  // namespace
}  // namespace assimp

void AssimpImporter::Settings::declare(SettingList& list) {
    list.number("assimp_seconds", seconds,
                "Processor time that Assimp may take; else 10, and 2 for each MB of source",
                {0.001, 1e6});
    list.number("assimp_memory", mebibytes,
                "MiB that Assimp may use; else 1024, and 100 for each MB of source", {16, 1e7});
}

SceneContent AssimpImporter::import(const SourceFile& source, const Settings& settings,
                                    BuildContext& context) {
    assimp::check_stated_counts(source);
    assimp::Outcome outcome = assimp::run_in_worker(source, settings, context);
    if (outcome.error) throw ContentError(*outcome.error);
    for (const std::string& warning : outcome.warnings) context.warn({}, warning);
    return std::move(outcome.scene);
}

std::string_view AssimpImporter::library_version() noexcept {
    // The system may update the library under a built galley. Its link tells the version for far
    // less than loading it would cost.
    static const std::string installed = [] {
        std::error_code error;
        const std::string file = std::filesystem::read_symlink(GALLEY_ASSIMP_LIBRARY, error);
        const std::size_t suffix = file.rfind(".so.");
        return suffix != std::string::npos ? file.substr(suffix + 4) : GALLEY_ASSIMP_VERSION;
    }();
    return installed;
}

}  // namespace galley::pipeline
