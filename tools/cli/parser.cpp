#include "parser.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace galley::cli {

namespace {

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
        ->check(CLI::IsMember({"desktop", "mobile"}).description(""))
        ->type_name("desktop|mobile");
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
    app.add_option("NAME", arguments.asset, "One asset to explain")->type_name("");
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
    app.add_option("NAME", options.names, "Only these assets, and what they refer to")
        ->type_name("");
    add_path(app, "-o,--output", options.pack, "The .glypak to write");
    app.add_flag("--follow-links", options.follow_links, "Let cooked files be links");
    add_repeated(app, "--base", options.bases, "PACK",
                 "Write a patch of what differs from this; repeat it for earlier patches");
}

struct CommandEntry {
    const char* name;
    const char* help;
    /// One on each line. In order, they all work in a folder that holds the sample content.
    const char* examples;
    void (*declare)(CLI::App&, Arguments&);
    Command* run;
};

constexpr std::array<CommandEntry, 9> commands{{
    {"build", "Cook every source in a folder that has changed",
     "galley build content -o cooked\n"
     "galley build content -o phone --target mobile --set max_size=256 --report phone.html",
     declare_build, run_build},
    {"cook", "Cook one file and what it refers to, for a build system",
     "galley cook content/props/crate.obj --root content -o crate --depfile crate.d", declare_cook,
     run_cook},
    {"watch", "Build, and build again whenever a source is saved", "galley watch content -o cooked",
     declare_watch, run_watch},
    {"why", "Say what a build would cook, and why",
     "galley why content -o cooked\n"
     "galley why content -o cooked robot.glb --set lods=2",
     declare_why, run_why},
    {"pack", "Put cooked assets in one file",
     "galley pack cooked -o game.glypak\n"
     "galley pack cooked -o patch.glypak --base game.glypak",
     declare_pack, run_pack},
    {"inspect", "Describe a cooked file", "galley inspect cooked/robot.glb.gly --json",
     declare_inspect, run_inspect},
    {"export", "Write a cooked file in a format that other tools read",
     "galley export cooked/robot.glb.gly -o pose.obj --clip 0 --time 0.5\n"
     "galley export cooked/textures/planks.png.gly -o small.png --mip 2",
     declare_export, run_export},
    {"verify", "Load every asset as a game would, and check it", "galley verify game.glypak",
     declare_verify, run_verify},
    {"settings", "List the importers, the processors and their settings", "galley settings",
     [](CLI::App&, Arguments&) {}, run_settings},
}};

constexpr const char* first_steps =
    "galley build content -o cooked\n"
    "galley build --help";

std::string examples_text(std::string_view examples) {
    std::string text = "Examples:";
    for (const std::string_view line : split(examples, '\n')) text += fmt::format("\n  {}", line);
    return text;
}

OptionHelp describe(const CLI::Option& option) {
    OptionHelp help{.help = option.get_description(),
                    .is_positional = option.get_positional(),
                    .is_required = option.get_required(),
                    .repeats = option.get_items_expected_max() > 1};
    if (help.is_positional) {
        help.names.push_back(option.get_name());
        return help;
    }
    for (const std::string& name : option.get_snames()) help.names.push_back("-" + name);
    for (const std::string& name : option.get_lnames()) help.names.push_back("--" + name);
    if (option.get_items_expected_max() > 0) help.value = option.get_type_name();
    return help;
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start < text.size(); start += parts.back().size() + 1) {
        parts.push_back(text.substr(start, text.find(separator, start) - start));
    }
    return parts;
}

std::vector<CommandHelp> describe_commands() {
    std::vector<CommandHelp> described;
    for (const CommandEntry& command : commands) {
        CLI::App parser;
        parser.set_help_flag();
        Arguments unused;
        command.declare(parser, unused);
        CommandHelp help{command.name, command.help, split(command.examples, '\n'), {}};
        for (const CLI::Option* option : std::as_const(parser).get_options()) {
            help.options.push_back(describe(*option));
        }
        described.push_back(std::move(help));
    }
    return described;
}

Command* parse_command(int argc, const char* const* argv, Arguments& arguments) {
    CLI::App app(program_summary, "galley");
    app.require_subcommand(0, 1);
    const std::string_view first = argc > 1 ? argv[1] : "--help";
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
    }
    if (chosen == nullptr && !first.starts_with('-')) {
        throw pipeline::UsageError("galley", fmt::format("unknown command `{}`{}", first,
                                                         pipeline::suggest_nearest(first, names)));
    }
    Command* run = chosen != nullptr ? chosen->run : nullptr;
    if (chosen == nullptr) {
        app.add_flag_callback("--version", [&] { run = run_version; }, version_help);
        app.add_flag_callback("--man", [&] { run = run_man; }, man_help);
    }

    const std::string command = chosen != nullptr ? fmt::format("galley {}", first) : "galley";
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success&) {
        // The examples are no footer, because later versions of CLI11 would wrap their lines.
        std::string help = app.help();
        help.resize(help.find_last_not_of('\n') + 1);
        fmt::print("{}\n\n{}\n", help,
                   examples_text(chosen != nullptr ? chosen->examples : first_steps));
        return nullptr;
    } catch (const CLI::ParseError& error) {
        throw pipeline::UsageError(command,
                                   fmt::format("{}; see `{} --help`", error.what(), command));
    }
    if (run != nullptr) return run;
    std::fputs(app.help().c_str(), stderr);
    throw pipeline::UsageError(command, "no command is given");
}

}  // namespace galley::cli
