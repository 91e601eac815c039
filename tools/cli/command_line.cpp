#include <galley/command_line.hpp>

#include "commands.hpp"
#include "terminal.hpp"

#include <galley/pipeline/report.hpp>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <array>
#include <csignal>

namespace galley {

namespace {

using namespace cli;
using pipeline::Registry;

std::string refuse_empty(const std::string& path) {
    return path.empty() ? "the path is empty" : "";
}

void add_path(CLI::App& app, const char* name, std::string& path, const char* help) {
    app.add_option(name, path, help)->required()->type_name("PATH")->check(refuse_empty);
}

/// An option that takes one value each time it is given.
void add_repeated(CLI::App& app, const char* name, std::vector<std::string>& values,
                  const char* type, const char* help) {
    app.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

void add_size(CLI::App& app, const char* name, std::uint64_t& bytes, const char* help) {
    app.add_option(name, bytes, help)
        ->transform(CLI::AsSizeValue(false).description(""))
        ->type_name("SIZE");
}

template <class T>
void add_optional(CLI::App& app, const char* name, std::optional<T>& value, const char* type,
                  const char* help) {
    app.add_option_function<T>(
           name, [&value](const T& given) { value = given; }, help)
        ->type_name(type);
}

void add_cooking_options(CLI::App& app, Arguments& arguments) {
    pipeline::BuildOptions& options = arguments.build;
    add_path(app, "-o,--output", options.out, "The folder of cooked assets");
    app.add_option_function<std::string>(
           "--target",
           [&options](const std::string& name) {
               options.target =
                   name == "mobile" ? pipeline::Target::mobile : pipeline::Target::desktop;
           },
           "The kind of GPU to cook for (desktop)")
        ->check(CLI::IsMember({"desktop", "mobile"}));
    add_repeated(app, "--set", options.settings, "KEY=VALUE",
                 "A setting for every asset, over galley.toml; see `galley settings`");
    app.add_option("-j,--jobs", options.jobs, "Threads to use (one for each core)")
        ->check(CLI::Range(0, 1024).description(""))
        ->type_name("N");
    add_size(app, "--memory", options.memory_budget,
             "Start no more assets at once than should fit in this, e.g. 8GB (half of memory)");
    app.add_flag("--strict", options.strict, "Make a warning fail its asset");
    app.add_flag("--follow-links", options.follow_links, "Let links lead outside the root");
}

void add_report_options(CLI::App& app, Arguments& arguments) {
    add_repeated(app, "--report", arguments.reports, "FILE",
                 "Write each asset's status, time and size: a page if FILE is .html, else JSON");
    app.add_option("--trace", arguments.trace, "Write a timeline for Perfetto or chrome://tracing")
        ->type_name("FILE");
}

void declare_why(CLI::App& app, Arguments& arguments) {
    add_path(app, "SRC", arguments.build.root, "The folder of sources");
    app.add_option("NAME", arguments.asset, "One asset to explain");
    add_cooking_options(app, arguments);
}

void declare_watch(CLI::App& app, Arguments& arguments) {
    add_path(app, "SRC", arguments.build.root, "The folder of sources");
    add_cooking_options(app, arguments);
    app.add_option("--cache", arguments.cache.location,
                   "Share cooked assets through a folder or an HTTP server; GALLEY_CACHE_TOKEN "
                   "is sent as a bearer token")
        ->type_name("DIR|URL");
    app.add_flag("--cache-read-only", arguments.cache.read_only, "Add nothing to the cache");
    add_size(app, "--cache-size", arguments.cache.size_limit,
             "The most that a cache folder keeps (10GB)");
}

void declare_build(CLI::App& app, Arguments& arguments) {
    declare_watch(app, arguments);
    add_report_options(app, arguments);
}

void declare_cook(CLI::App& app, Arguments& arguments) {
    add_path(app, "FILE", arguments.file, "The source");
    add_cooking_options(app, arguments);
    app.add_option("--root", arguments.build.root,
                   "Where asset names start (the nearest folder with a galley.toml, else the "
                   "working folder, else FILE's)")
        ->type_name("DIR");
    app.add_option("--depfile", arguments.depfile, "Write what was read, for Make or Ninja")
        ->type_name("FILE");
    add_report_options(app, arguments);
}

void declare_inspect(CLI::App& app, Arguments& arguments) {
    add_path(app, "COOKED", arguments.file, "A .gly file");
    app.add_flag("--json", arguments.json, "Print JSON");
}

void declare_export(CLI::App& app, Arguments& arguments) {
    exporting::ExportOptions& options = arguments.exported;
    add_path(app, "COOKED", arguments.file, "A .gly file");
    add_path(app, "-o,--output", arguments.output,
             "An .obj or .glb for a model; a .png, .dds or .ktx2 for a texture");
    add_optional(app, "--clip", options.clip, "NAME|INDEX", "Pose the model by this clip");
    add_optional(app, "--time", options.time, "SECONDS", "From the start of the clip");
    add_optional(app, "--lod", options.lod, "N", "The level of detail; 0 is the fullest");
    add_optional(app, "--mip", options.mip, "N", "The mip level; 0 is the largest");
}

void declare_verify(CLI::App& app, Arguments& arguments) {
    add_path(app, "CONTENT", arguments.file, "A folder of cooked assets, or a .glypak");
}

void declare_pack(CLI::App& app, Arguments& arguments) {
    pipeline::PackOptions& options = arguments.pack;
    add_path(app, "OUT", options.cooked, "A folder of cooked assets");
    app.add_option("NAME", options.names, "Only these assets, and what they refer to");
    add_path(app, "-o,--output", options.pack, "The .glypak to write");
    add_repeated(app, "--base", options.bases, "PACK",
                 "Write a patch of what differs from this; repeat it for earlier patches");
}

struct CommandEntry {
    const char* name;
    const char* help;
    const char* example;
    void (*declare)(CLI::App&, Arguments&);
    Command* run;
};

constexpr std::array<CommandEntry, 9> commands{{
    {"build", "Cook every source in a folder that has changed",
     "content -o cooked --set max_size=1024", declare_build, run_build},
    {"cook", "Cook one file and what it refers to, for a build system",
     "content/ship.fbx --root content -o cooked --depfile ship.d", declare_cook, run_cook},
    {"watch", "Build, and build again whenever a source is saved", "content -o cooked",
     declare_watch, run_watch},
    {"why", "Say what a build would cook, and why", "content -o cooked ship.fbx", declare_why,
     run_why},
    {"pack", "Put cooked assets in one file", "cooked -o patch.glypak --base game.glypak",
     declare_pack, run_pack},
    {"inspect", "Describe a cooked file", "cooked/ship.fbx.gly --json", declare_inspect,
     run_inspect},
    {"export", "Write a cooked file in a format that other tools read",
     "cooked/hero.fbx.gly -o pose.obj --clip run --time 0.5", declare_export, run_export},
    {"verify", "Load every asset as a game would, and check it", "game.glypak", declare_verify,
     run_verify},
    {"settings", "List the importers, the processors and their settings", "",
     [](CLI::App&, Arguments&) {}, run_settings},
}};

std::string version_text(const Registry& registry) {
    std::string text = fmt::format("galley {}\nformat {}", GALLEY_VERSION, format::version);
    for (const pipeline::LibraryVersion& library : registry.libraries()) {
        text += fmt::format("\n{} {}", library.name, library.version);
    }
    return text;
}

int fail(int status, const std::string& place, const std::string& cause) {
    print_line(stderr, to_text(pipeline::Diagnostic{pipeline::Severity::error, place, 0, cause}));
    return status;
}

int parse_and_run(int argc, const char* const* argv, const Registry& registry) {
    CLI::App app("Cooks a game's source art into files that the game loads in one step.", "galley");
    app.set_version_flag("--version", [&] { return version_text(registry); });
    app.require_subcommand(0, 1);
    const std::string_view first = argc > 1 ? argv[1] : "--help";
    Arguments arguments;
    const CommandEntry* chosen = nullptr;
    std::vector<std::string_view> names;
    names.reserve(commands.size());
    for (const CommandEntry& command : commands) {
        names.emplace_back(command.name);
        CLI::App& parser = *app.add_subcommand(command.name, command.help);
        // Declaring the options of every command would slow each one's start.
        if (first != command.name) continue;
        chosen = &command;
        command.declare(parser, arguments);
        parser.footer(fmt::format("Example: galley {} {}", command.name, command.example));
    }
    if (chosen == nullptr && !first.starts_with('-')) {
        return fail(
            usage_fault, "galley",
            fmt::format("unknown command `{}`{}", first, pipeline::suggest_nearest(first, names)));
    }

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        const std::string command = chosen != nullptr ? fmt::format("galley {}", first) : "galley";
        return fail(usage_fault, command,
                    fmt::format("{}; see `{} --help`", error.what(), command));
    }
    if (chosen != nullptr) return chosen->run(registry, arguments);
    std::fputs(app.help().c_str(), stderr);
    return usage_fault;
}

}  // namespace

int run_command_line(int argc, const char* const* argv, const Registry& registry) {
    // A limit on the size of files should fail one write, as a full disk does.
    std::signal(SIGXFSZ, SIG_IGN);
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
