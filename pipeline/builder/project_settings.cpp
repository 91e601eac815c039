#include "builder/project_settings.hpp"

#include "builder/files.hpp"
#include "builder/lfs_pointer.hpp"
#include "builder/paths.hpp"

#include <fmt/core.h>

// Compiled in, since a shared library would add to every build's start-up.
#define TOML_HEADER_ONLY 1
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <exception>

namespace galley::pipeline::builder {

namespace {

constexpr int deepest_value = 16;
constexpr std::array<std::string_view, 2> target_names{"desktop", "mobile"};

SettingValue to_value(const toml::node& node, int depth = 0) {
    if (depth > deepest_value) throw SettingError("lists and tables nest too deeply");
    if (const auto* flag = node.as_boolean()) return {flag->get()};
    if (const auto* number = node.as_integer()) return {static_cast<double>(number->get())};
    if (const auto* number = node.as_floating_point()) return {number->get()};
    if (const auto* text = node.as_string()) return {text->get()};
    if (const auto* array = node.as_array()) {
        SettingValue::List list;
        list.reserve(array->size());
        for (const toml::node& item : *array) list.push_back(to_value(item, depth + 1));
        return {std::move(list)};
    }
    if (const auto* items = node.as_table()) {
        SettingValue::Table table;
        table.reserve(items->size());
        for (const auto& [key, item] : *items) table.emplace_back(key, to_value(item, depth + 1));
        return {std::move(table)};
    }
    throw SettingError("no setting takes a date or a time");
}

void check_key(std::string_view key, std::span<const std::string_view> known,
               const std::string& place) {
    if (std::ranges::contains(known, key)) return;
    throw UsageError(place, fmt::format("unknown key `{}`{}", key, suggest_nearest(key, known)));
}

/// What a value on the command line may mean: TOML, a list without its brackets, or bare text.
std::vector<SettingValue> readings_of(std::string_view text) {
    std::vector<SettingValue> readings;
    for (const std::string& document : {fmt::format("v={}", text), fmt::format("v=[{}]", text)}) {
        try {
            const toml::table table = toml::parse(document);
            if (table.size() == 1) readings.push_back(to_value(table.at("v")));
        } catch (const std::runtime_error&) {
            continue;
        }
    }
    readings.push_back({std::string(text)});
    return readings;
}

void add_assignment(const Catalog& catalog, std::string_view assignment, SettingValues& values) {
    const std::string place = fmt::format("--set {}", assignment);
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) throw UsageError(place, "expected KEY=VALUE");
    const std::string key(assignment.substr(0, equals));
    check_key(key, catalog.keys(), place);

    std::string first_refusal;
    for (SettingValue& value : readings_of(assignment.substr(equals + 1))) {
        try {
            catalog.check(key, value);
            values[key] = std::move(value);
            return;
        } catch (const SettingError& error) {
            if (first_refusal.empty()) first_refusal = error.what();
        }
    }
    throw UsageError(place, first_refusal);
}

SettingValue::List one_or_many(const SettingValue& value) {
    const auto* list = std::get_if<SettingValue::List>(&value.value);
    return list != nullptr ? *list : SettingValue::List{value};
}

}  // namespace

SettingsFile read_settings_file(const BuildOptions& options) {
    SettingsFile file{.path = join_path(options.root, settings_file_name)};
    if (status_of(file.path).kind == FileKind::missing) return file;
    if (!options.follow_links &&
        !path_within(real_path(file.path).value_or(""), real_path(options.root).value_or(""))) {
        throw UsageError(file.path,
                         "this link leads outside the root; `--follow-links` allows that");
    }
    const std::optional<Bytes> bytes = try_read_file(file.path);
    if (!bytes) throw UsageError(file.path, "cannot read the file");
    file.text = chars_of(*bytes);
    if (file.text->starts_with("\xff\xfe") || file.text->starts_with("\xfe\xff")) {
        throw UsageError(file.path, "the file is UTF-16; save it as UTF-8");
    }
    return file;
}

class ProjectSettings::FileReader {
public:
    FileReader(ProjectSettings& settings, const std::string& path, Target target)
        : settings_(settings), path_(path), target_(target) {}

    void read(std::string_view text) {
        try {
            for (const auto& [key, node] : toml::parse(text)) read_top_level(key, node);
        } catch (const toml::parse_error& error) {
            std::string cause(error.description());
            if (cause.contains("escape sequence")) {
                cause += "; write a path with forward slashes, or in single quotes";
            }
            if (text.starts_with(lfs_pointer_start)) cause = lfs_pointer_cause;
            throw UsageError(place(error.source()), cause);
        }
    }

private:
    [[nodiscard]] std::string place(const toml::source_region& source) const {
        return fmt::format("{}:{}", path_, source.begin.line);
    }

    template <class Read>
    void read_value(const toml::key& key, const toml::node& node, const Read& read) const {
        try {
            read(to_value(node));
        } catch (const SettingError& error) {
            throw UsageError(place(key.source()), fmt::format("`{}`: {}", key.str(), error.what()));
        }
    }

    void read_top_level(const toml::key& key, const toml::node& node) {
        const std::string where = place(key.source());
        const std::vector<std::string_view> settings = settings_.catalog_.keys();
        if (std::ranges::contains(settings, key.str())) {
            throw UsageError(where, fmt::format("`{}` belongs in a [[rule]]; one with `match = "
                                                "\"**\"` applies to every asset",
                                                key.str()));
        }
        check_key(key, std::array<std::string_view, 2>{"rule", "search_paths"}, where);
        if (key == "search_paths") {
            read_value(key, node, [&](const SettingValue& value) {
                for (const SettingValue& item : one_or_many(value)) {
                    std::string path = item.as_text();
                    std::ranges::replace(path, '\\', '/');
                    settings_.search_paths_.push_back({std::move(path), where});
                }
            });
            return;
        }
        if (!node.is_array_of_tables()) throw UsageError(where, "start each rule with [[rule]]");
        for (const toml::node& rule : *node.as_array()) read_rule(*rule.as_table());
    }

    void read_rule(const toml::table& table) {
        std::vector<std::string_view> known = settings_.catalog_.keys();
        known.insert(known.end(), {"match", "target"});
        Rule rule;
        bool applies = true;
        for (const auto& [key, node] : table) {
            if (key == "search_paths") {
                throw UsageError(place(key.source()), "`search_paths` goes above every [[rule]]");
            }
            check_key(key, known, place(key.source()));
            read_value(key, node, [&, name = key.str()](SettingValue value) {
                if (name == "match") {
                    for (const SettingValue& pattern : one_or_many(value)) {
                        rule.patterns.emplace_back(pattern.as_text());
                    }
                } else if (name == "target") {
                    applies = static_cast<Target>(parse_choice(value, target_names)) == target_;
                } else {
                    settings_.catalog_.check(name, value);
                    rule.values.emplace(name, std::move(value));
                }
            });
        }
        if (rule.patterns.empty()) {
            throw UsageError(place(table.source()),
                             "the rule has no `match`; `match = \"**\"` applies to every asset");
        }
        if (applies) settings_.rules_.push_back(std::move(rule));
    }

    ProjectSettings& settings_;
    const std::string& path_;
    Target target_;
};

ProjectSettings::ProjectSettings(const Catalog& catalog, const SettingsFile& file,
                                 std::span<const std::string> assignments, Target target)
    : catalog_(catalog) {
    if (file.text) FileReader(*this, file.path, target).read(*file.text);
    for (const std::string& assignment : assignments) {
        add_assignment(catalog, assignment, assigned_);
    }
}

void ProjectSettings::apply(const SettingValues& changes, SettingValues& values) const {
    for (const auto& [key, change] : changes) {
        const auto [held, is_new] = values.try_emplace(key, change);
        if (is_new) continue;
        auto* list = std::get_if<SettingValue::List>(&held->second.value);
        const auto* more = std::get_if<SettingValue::List>(&change.value);
        if (list != nullptr && more != nullptr && catalog_.accumulates(key)) {
            list->insert(list->end(), more->begin(), more->end());
        } else {
            held->second = change;
        }
    }
}

SettingValues ProjectSettings::values_for(std::initializer_list<std::string_view> names) const {
    const auto matches_a_name = [&](const Glob& pattern) {
        return std::ranges::any_of(names, [&](auto name) { return pattern.matches(name); });
    };
    SettingValues values;
    for (const Rule& rule : rules_) {
        if (std::ranges::any_of(rule.patterns, matches_a_name)) apply(rule.values, values);
    }
    apply(assigned_, values);
    return values;
}

}  // namespace galley::pipeline::builder
