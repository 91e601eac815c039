// The commands that read cooked files.
#include "commands.hpp"
#include "terminal.hpp"

#include <galley/pipeline/report.hpp>

#include <fmt/core.h>

namespace galley::cli {

using pipeline::Registry;
using pipeline::size_to_text;

int run_pack(const Registry& /*registry*/, const Arguments& arguments) {
    pipeline::PackOptions options = arguments.pack;
    options.on_wait = [&] { say_waiting(options.cooked); };
    const pipeline::PackResult result = write_pack(options);
    const std::string deleted =
        options.bases.empty() ? "" : fmt::format(", {} deleted", result.deleted);
    print_line(stdout,
               fmt::format("{} packed{}; {} in, {} out", result.assets, deleted,
                           size_to_text(result.cooked_bytes), size_to_text(result.pack_bytes)));
    return 0;
}

int run_inspect(const Registry& /*registry*/, const Arguments& arguments) {
    using exporting::InspectAs;
    fmt::print("{}", exporting::inspect(arguments.file,
                                        arguments.json ? InspectAs::json : InspectAs::text));
    return 0;
}

int run_export(const Registry& /*registry*/, const Arguments& arguments) {
    export_asset(arguments.file, arguments.output, arguments.exported);
    return 0;
}

int run_verify(const Registry& /*registry*/, const Arguments& arguments) {
    const exporting::Verification found = exporting::verify(arguments.file);
    for (const std::string& error : found.errors) print_line(stderr, error);
    print_line(stdout,
               fmt::format("{} checked, {} at fault", found.asset_count, found.errors.size()));
    return found.errors.empty() ? 0 : content_fault;
}

}  // namespace galley::cli
