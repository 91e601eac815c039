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

}  // namespace galley::cli
