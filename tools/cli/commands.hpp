// Each command, once its arguments are parsed. They return the exit status, or throw FileError or
// CommandError.
#pragma once

#include <export/commands.hpp>
#include <galley/pipeline/build.hpp>
#include <galley/pipeline/pack.hpp>

#include <span>
#include <string>
#include <vector>

namespace galley::cli {

inline constexpr int content_fault = 1;
inline constexpr int usage_fault = 2;

struct Arguments {
    pipeline::BuildOptions build;
    pipeline::CacheOptions cache;
    pipeline::PackOptions pack;
    exporting::ExportOptions exported;
    /// The source to cook, or the cooked file, folder or pack to read.
    std::string file;
    std::string output;
    std::string asset;
    std::string depfile;
    std::vector<std::string> reports;
    std::string trace;
    bool json = false;
};

/// Tells the user that another process holds the folder `out`.
void say_waiting(std::string_view out);

using Command = int(const pipeline::Registry&, const Arguments&);

Command run_build;
Command run_cook;
Command run_watch;
Command run_why;
Command run_pack;
Command run_inspect;
Command run_export;
Command run_verify;
Command run_settings;
Command run_version;
Command run_man;

/// Prints what could stand for the last of `words`, which follow `galley` on a command line.
void print_completions(const pipeline::Registry& registry, std::span<const char* const> words);

}  // namespace galley::cli
