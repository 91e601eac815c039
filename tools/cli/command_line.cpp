#include <galley/command_line.hpp>

#include "parser.hpp"
#include "terminal.hpp"

#include <galley/format/pack.hpp>
#include <galley/pipeline/report.hpp>

#include <fmt/core.h>

namespace galley {

namespace {

using namespace cli;
using pipeline::Registry;

int fail(int status, const std::string& place, const std::string& cause) {
    print_line(stderr, to_text(pipeline::Diagnostic{pipeline::Severity::error, place, 0, cause}));
    return status;
}

int parse_and_run(int argc, const char* const* argv, const Registry& registry) {
    // The words of an unfinished command line would not parse.
    if (argc > 2 && argv[1] == std::string_view("--complete")) {
        print_completions(registry, std::span(argv, argc).subspan(2));
        return 0;
    }
    Arguments arguments;
    Command* command = parse_command(argc, argv, arguments);
    return command != nullptr ? command(registry, arguments) : 0;
}

}  // namespace

int cli::run_version(const Registry& registry, const Arguments& /*arguments*/) {
    fmt::print("galley {}\nformat {}\npack format {}\n", GALLEY_VERSION, format::version,
               format::pack_version);
    for (const pipeline::LibraryVersion& library : registry.libraries()) {
        fmt::print("{} {}\n", library.name, library.version);
    }
    return 0;
}

int run_command_line(int argc, const char* const* argv, const Registry& registry) {
    survive_file_size_limit();
    try {
        const int status = parse_and_run(argc, argv, registry);
        if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
        return fail(content_fault, "galley", "cannot write to standard output");
    } catch (const pipeline::UsageError& error) {
        return fail(usage_fault, error.place(), error.what());
    } catch (const pipeline::FileError& error) {
        return fail(content_fault, error.place(), error.what());
    } catch (const exporting::CommandError& error) {
        print_line(stderr, error.what());
        return error.exit_status();
    } catch (const std::exception& error) {
        return fail(content_fault, "galley", error.what());
    }
}

}  // namespace galley
