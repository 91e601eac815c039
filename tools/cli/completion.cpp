// `galley --complete`, which completion.bash calls.
#include "parser.hpp"

#include "builder/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace galley::cli {

namespace {

using Words = std::vector<std::string>;

/// Nothing for a path, which the shell completes.
Words values_of(const OptionHelp& option, const pipeline::Registry& registry) {
    Words values;
    if (option.value == "KEY=VALUE") {
        const pipeline::builder::Catalog catalog(registry);
        for (const std::string_view key : catalog.keys()) values.push_back(fmt::format("{}=", key));
    } else if (option.value.front() >= 'a') {
        for (const std::string_view choice : split(option.value, '|')) values.emplace_back(choice);
    }
    return values;
}

Words candidates(const pipeline::Registry& registry, std::span<const char* const> words) {
    const std::vector<CommandHelp> commands = describe_commands();
    if (words.size() == 1) {
        Words names{"--help", "--man", "--version"};
        for (const CommandHelp& command : commands) names.emplace_back(command.name);
        return names;
    }
    const auto command = std::ranges::find(commands, words.front(), &CommandHelp::name);
    if (command == commands.end()) return {};

    Words names{"--help"};
    for (const OptionHelp& option : command->options) {
        if (option.is_positional) continue;
        if (!option.value.empty() && std::ranges::contains(option.names, words[words.size() - 2])) {
            return values_of(option, registry);
        }
        names.push_back(option.names.back());
    }
    return words.back()[0] == '-' ? names : Words{};
}

}  // namespace

void print_completions(const pipeline::Registry& registry, std::span<const char* const> words) {
    for (const std::string& candidate : candidates(registry, words)) {
        if (candidate.starts_with(words.back())) fmt::print("{}\n", candidate);
    }
}

}  // namespace galley::cli
