// What the benchmarks share: timing, the table, and their entry points.
#pragma once

#include <ctime>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace galley::bench {

using Path = std::filesystem::path;

/// Each takes a folder of real inputs, or an empty path to generate its own.
void cook(const Path& folder);
void scaling(const Path& folder);
void features(const Path& folder);
void idle(const Path& folder);
void importers(const Path& folder);
void textures(const Path& folder);
void animation(const Path& folder);
void devices(const Path& folder);

void print_row(std::string_view work, std::string_view ours, std::string_view peer,
               std::string_view result);

/// A row whose result is how many times faster galley is, and then `remark`.
void print_race(std::string_view work, double ours, std::string_view peer, double theirs,
                std::string_view remark = {});

std::string milliseconds(double seconds);

/// The best of several runs.
double least_seconds(const std::function<void()>& work, clockid_t clock = CLOCK_MONOTONIC);

/// Returns what the command prints. Throws if it fails.
std::string run(const Path& folder, const std::vector<std::string>& command);

struct Cost {
    double seconds = 0;
    double peak_bytes = 0;
};

/// Runs shell commands in `folder` in turns, each after `prepare`, and gives the best time of each.
/// `galley` in a command is the program as built. Throws if one fails.
std::vector<Cost> race(const Path& folder, const std::vector<std::string>& commands,
                       const std::string& prepare = "rm -rf out; mkdir out");

/// The files under `folder` that have `extension` in any case, in order.
std::vector<Path> files_under(const Path& folder, std::string_view extension);

}  // namespace galley::bench
