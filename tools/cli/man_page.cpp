// `galley --man`, in roff.
#include "parser.hpp"

#include <fmt/core.h>

namespace galley::cli {

namespace {

constexpr const char* closing_sections = R"(.SH EXIT STATUS
0 for success, 1 if an asset or a cooked file is at fault, and 2 if the command or the settings are.
Diagnostics go to standard error.
.SH FILES
.TP
.IB SRC /galley.toml
Rules that give settings to assets.
.B galley settings
lists the keys.
.TP
.IB OUT /.galley/
The records by which a build knows what has changed. Do not ship them.
.SH SEE ALSO
.BR "galley\-view \-\-help" ,
and the manual, which is installed in
.IR share/doc/galley .
)";

/// Text that roff takes as it is, at the start of a line too.
std::string escaped(std::string_view text) {
    std::string result = "\\&";
    for (const char c : text) {
        switch (c) {
            case '\\': result += "\\e"; break;
            case '-': result += "\\-"; break;
            case '`': result += "\\(ga"; break;
            default: result += c;
        }
    }
    return result;
}

std::string bold(std::string_view text) { return fmt::format("\\fB{}\\fR", escaped(text)); }
std::string italic(std::string_view text) { return fmt::format("\\fI{}\\fR", escaped(text)); }

/// With all of its names, or only the first.
std::string spelled(const OptionHelp& option, bool in_full) {
    if (option.is_positional) return italic(option.names.front()) + (option.repeats ? "..." : "");
    std::string text = bold(option.names.front());
    for (std::size_t i = 1; in_full && i < option.names.size(); ++i) {
        text += ", " + bold(option.names[i]);
    }
    return option.value.empty() ? text : text + ' ' + italic(option.value);
}

void print_synopsis(const CommandHelp& command) {
    fmt::print("{}", bold(fmt::format("galley {}", command.name)));
    bool has_more = false;
    for (const OptionHelp& option : command.options) {
        if (option.is_required) {
            fmt::print(" {}", spelled(option, false));
        } else if (option.is_positional) {
            fmt::print(" [{}]", spelled(option, false));
        } else {
            has_more = true;
        }
    }
    fmt::print("{}\n.br\n", has_more ? " [\\fIOPTION\\fR...]" : "");
}

void print_command(const CommandHelp& command) {
    fmt::print(".SS {}\n{}.\n", command.name, escaped(command.help));
    for (const OptionHelp& option : command.options) {
        fmt::print(".TP\n{}\n{}\n", spelled(option, true), escaped(option.help));
    }
    fmt::print(".PP\n.EX\n");
    for (const std::string_view example : command.examples) fmt::print("{}\n", escaped(example));
    fmt::print(".EE\n");
}

}  // namespace

int run_man(const pipeline::Registry& /*registry*/, const Arguments& /*arguments*/) {
    const std::vector<CommandHelp> commands = describe_commands();
    fmt::print(".TH GALLEY 1 \"\" \"galley {}\"\n.nh\n.ad l\n", GALLEY_VERSION);
    fmt::print(".SH NAME\ngalley \\- a content pipeline for games\n.SH SYNOPSIS\n");
    for (const CommandHelp& command : commands) print_synopsis(command);
    fmt::print(".SH DESCRIPTION\n{}\n", escaped(program_summary));
    fmt::print(".TP\n{}\nList the commands, or the options of one\n", bold("--help"));
    fmt::print(".TP\n{}\n{}\n", bold("--version"), escaped(version_help));
    fmt::print(".TP\n{}\n{}\n.SH COMMANDS\n", bold("--man"), escaped(man_help));
    for (const CommandHelp& command : commands) print_command(command);
    fmt::print("{}", closing_sections);
    return 0;
}

}  // namespace galley::cli
