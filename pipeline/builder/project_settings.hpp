// galley.toml and `--set`, checked against what the registry declares.
#pragma once

#include "builder/catalog.hpp"
#include "builder/glob.hpp"

#include <galley/pipeline/build.hpp>

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace galley::pipeline::builder {

inline constexpr std::string_view settings_file_name = "galley.toml";

struct SettingsFile {
    std::string path;
    /// None if the root has no such file.
    std::optional<std::string> text;
};

/// Throws UsageError if it is there but cannot be read.
SettingsFile read_settings_file(const BuildOptions& options);

struct SearchPath {
    /// From the root, or absolute.
    std::string path;
    /// The file and line that name it.
    std::string place;
};

class ProjectSettings {
public:
    /// `assignments` are `KEY=VALUE`. Throws UsageError at the first fault.
    ProjectSettings(const Catalog& catalog, const SettingsFile& file,
                    std::span<const std::string> assignments, Target target);

    [[nodiscard]] std::span<const SearchPath> search_paths() const { return search_paths_; }

    /// What the rules that match any of `names` set, and then the assignments.
    [[nodiscard]] SettingValues values_for(std::initializer_list<std::string_view> names) const;

private:
    struct Rule {
        std::vector<Glob> patterns;
        SettingValues values;
    };
    class FileReader;

    void apply(const SettingValues& changes, SettingValues& values) const;

    const Catalog& catalog_;
    std::vector<SearchPath> search_paths_;
    /// Those for this target.
    std::vector<Rule> rules_;
    SettingValues assigned_;
};

}  // namespace galley::pipeline::builder
