#include "bench.hpp"

#include "support/run_program.hpp"
#include "support/scratch_folder.hpp"

#include <galley/pipeline/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace galley::bench {

namespace {

constexpr int runs = 5;

double seconds_of(const std::function<void()>& work, clockid_t clock) {
    const auto now = [&] {
        timespec time{};
        clock_gettime(clock, &time);
        return time.tv_sec + time.tv_nsec * 1e-9;
    };
    const double start = now();
    work();
    return now() - start;
}

}  // namespace

std::string run(const Path& folder, const std::vector<std::string>& command) {
    const test::ProgramResult result = test::run_program(command, folder);
    if (result.status != 0)
        throw std::runtime_error("`" + command.back() + "` failed: " + result.err);
    return result.out;
}

void print_row(std::string_view work, std::string_view ours, std::string_view peer,
               std::string_view result) {
    fmt::print("| {} | {} | {} | {} |\n", work, ours, peer, result);
    std::fflush(stdout);
}

void print_race(std::string_view work, double ours, std::string_view peer, double theirs,
                std::string_view remark) {
    print_row(work, milliseconds(ours), fmt::format("{}, {}", peer, milliseconds(theirs)),
              fmt::format("{:.1f}x{}{}", theirs / ours, remark.empty() ? "" : "; ", remark));
}

std::string milliseconds(double seconds) {
    return fmt::format("{:.{}f} ms", seconds * 1e3, seconds < 1e-3 ? 2 : seconds < 0.02 ? 1 : 0);
}

double least_seconds(const std::function<void()>& work, clockid_t clock) {
    double least = INFINITY;
    for (int i = 0; i < runs; ++i) least = std::min(least, seconds_of(work, clock));
    return least;
}

std::vector<Cost> race(const Path& folder, const std::vector<std::string>& commands,
                       const std::string& prepare) {
    const test::ScratchFolder notes;
    std::vector<Cost> costs(commands.size(), {INFINITY, 0});
    for (int turn = 0; turn <= runs; ++turn) {
        for (std::size_t i = 0; i < commands.size(); ++i) {
            run(folder, {"sh", "-c", prepare});
            // The first turn warms the file cache and measures memory; `time` would slow the rest.
            if (turn == 0) {
                run(folder, {"time", "-f", "%M", "-o", notes / "peak", "sh", "-c", commands[i]});
                costs[i].peak_bytes = 1024 * std::stod(test::read_file(notes / "peak"));
            } else {
                const auto work = [&] { run(folder, {"sh", "-c", commands[i]}); };
                costs[i].seconds = std::min(costs[i].seconds, seconds_of(work, CLOCK_MONOTONIC));
            }
        }
    }
    return costs;
}

std::vector<Path> files_under(const Path& folder, std::string_view extension) {
    if (folder.empty()) return {};
    std::vector<Path> files(std::filesystem::recursive_directory_iterator(folder), {});
    std::erase_if(files, [&](const Path& file) {
        return pipeline::ascii_lower(file.extension().string()) != extension;
    });
    std::ranges::sort(files);
    return files;
}

}  // namespace galley::bench
