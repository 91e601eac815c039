#include "builder/depfile.hpp"

#include "builder/archive.hpp"
#include "builder/paths.hpp"

#include <algorithm>
#include <filesystem>
#include <limits>
#include <map>
#include <set>

namespace galley::pipeline::builder {

namespace {

/// Stands for an input that Make has no way to spell. It never exists, so the rule always runs.
constexpr std::string_view unspellable = ".galley-always-cook";

/// With a backslash before each of `special`.
std::string escaped(std::string_view path, std::string_view special = " #:") {
    if (path.find_first_of(";=|\\\t\r\n") != std::string_view::npos || path.ends_with(')')) {
        return std::string(unspellable);
    }
    std::string text;
    for (const char c : path) {
        if (special.contains(c)) text += '\\';
        if (c == '$') text += '$';
        text += c;
    }
    return text;
}

/// By the folder of each asset that had to search, how many steps away a file would compete.
using Reaches = std::map<std::string, std::size_t>;

void add_reach(const Observation& lookup, Reaches& reaches) {
    const auto found = Decoder(lookup.answer).next<Lookup>();
    const auto detail = Decoder(lookup.detail).next<LookupDetail>();
    const bool is_found = !found.name.empty();
    const auto beside = std::filesystem::path(folder_of(detail.from)) / lookup.subject;
    const bool is_exact = detail.search == Search::roots ? beside.lexically_normal() == found.name
                                                         : is_found && found.warning.empty();
    if (is_exact) return;
    const std::string_view folder = folder_of(detail.source);
    std::size_t& reach = reaches[std::string(folder)];
    reach = std::max(reach, is_found && detail.search == Search::namesakes
                                ? folder_steps(folder, folder_of(found.name))
                                : std::numeric_limits<std::size_t>::max());
}

}  // namespace

std::vector<std::string> inputs_of(SourceTree& tree, const AssetGraph& graph,
                                   const std::vector<std::string>& written_folders) {
    std::set<std::string> inputs;
    Reaches reaches;
    for (const Asset* asset : graph.assets()) {
        const auto record = Decoder(asset->record).next<Record>();
        for (const Observation& seen : record.observations) {
            if (seen.probe == Probe::lookup) add_reach(seen, reaches);
            if (seen.probe == Probe::file || seen.probe == Probe::question) {
                inputs.insert(tree.path_of(seen.subject));
            }
        }
    }
    std::vector<std::string> written;
    written.reserve(written_folders.size());
    for (const std::string& folder : written_folders) {
        written.push_back(real_path(folder).value_or(folder));
    }
    tree.for_each_listed([&](SourceNode& folder) {
        const auto is_within = [&](const auto& reach) {
            return folder_steps(reach.first, folder.name) <= reach.second;
        };
        if (std::ranges::any_of(reaches, is_within) &&
            !std::ranges::contains(written, folder.real_path)) {
            inputs.insert(folder.path);
        }
    });
    return {inputs.begin(), inputs.end()};
}

std::string make_rule(const std::string& target, std::span<const std::string> inputs) {
    // Make would take a target with `%` for a pattern, and drop its inputs.
    std::string rule = escaped(target, " #:%") + ':';
    std::string empty_rules;
    for (const std::string& input : inputs) {
        rule += " \\\n  " + escaped(input);
        // With `%` this is a pattern, which Make drops unless it has a recipe. Ninja knows no `\%`.
        empty_rules += escaped(input) + (input.contains('%') ? ":\n\t\n" : ":\n");
    }
    return rule + '\n' + empty_rules;
}

}  // namespace galley::pipeline::builder
