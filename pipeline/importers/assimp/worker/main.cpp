// galley-assimp: imports models with Assimp for the build that started it, one after another.
#include <galley/pipeline/text.hpp>

#include "importers/assimp/connection.hpp"
#include "importers/assimp/worker/assimp_files.hpp"
#include "importers/assimp/worker/assimp_scene.hpp"
#include "importers/assimp/worker/process_limits.hpp"

#include <cstdio>

namespace {

using namespace galley::pipeline;
using namespace galley::pipeline::assimp;

Outcome run(const Job& job, Connection& build) {
    Outcome outcome;
    JobFiles files(job, build);
    if (job.version != worker_version) {
        outcome.error = "galley-assimp belongs to another version of galley; install both together";
        return outcome;
    }
    try {
        outcome.scene = import_scene(files, outcome.warnings);
    } catch (const std::exception& error) {
        const std::string_view cause = error.what();
        // Assimp passes on only the text of an exception.
        const bool is_memory = cause.contains("std::bad_");
        outcome.error = is_memory ? "Assimp ran out of memory; a count in the file is probably "
                                    "wrong, or else raise `assimp_memory`"
                                  : to_utf8(cause);
    }
    return outcome;
}

}  // namespace

int main() {
    exit_when_closed(worker_socket);
    Connection build(worker_socket);
    try {
        while (true) build.send(Report(run(build.receive_job(), build)));
    } catch (const ConnectionLost&) {
        std::fputs("galley-assimp is a part of galley, which starts it when needed\n", stderr);
        return 2;
    }
}
