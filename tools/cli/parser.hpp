// The commands and their options, declared once for the parser, the man page and completion.
#pragma once

#include "commands.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace galley::cli {

inline constexpr const char* program_summary =
    "Cooks a game's source art into files that the game loads in one step.";
inline constexpr const char* version_help =
    "Print the versions of galley, of its formats, and of the libraries that shape what it cooks";
inline constexpr const char* man_help = "Print the man page";

struct OptionHelp {
    /// `-o` and `--output`, say, or one name such as `SRC`.
    std::vector<std::string> names;
    /// What follows the option: `FILE`, or a choice such as `desktop|mobile`. Empty for a flag.
    std::string value;
    std::string help;
    bool is_positional = false;
    bool is_required = false;
    bool repeats = false;
};

struct CommandHelp {
    std::string_view name;
    std::string_view help;
    std::vector<std::string_view> examples;
    std::vector<OptionHelp> options;
};

[[nodiscard]] std::vector<CommandHelp> describe_commands();

/// Fills `arguments`, and returns what to run: null if help was wanted, and has been printed.
/// Throws UsageError.
[[nodiscard]] Command* parse_command(int argc, const char* const* argv, Arguments& arguments);

[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace galley::cli
