#pragma once

#include <galley/pipeline/registry.hpp>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <typeindex>
#include <vector>

namespace galley::pipeline::builder {

using SettingValues = std::map<std::string, SettingValue, std::less<>>;

/// The settings that the builder itself reads.
namespace key {
inline constexpr std::string_view importer = "importer";
inline constexpr std::string_view processor = "processor";
inline constexpr std::string_view skip = "skip";
/// A source whose processor takes this setting is shipped only in the forms that other assets ask
/// for, if any ask, unless a rule sets it.
inline constexpr std::string_view usage = "usage";
}  // namespace key

/// How a source becomes content.
struct Route {
    const ImporterEntry* importer = nullptr;
    const ProcessorEntry* processor = nullptr;
};

/// Look-ups in a registry, which must outlive it. Those that return a pointer give null for none.
class Catalog {
public:
    explicit Catalog(const Registry& registry);

    [[nodiscard]] const Registry& registry() const { return registry_; }
    [[nodiscard]] const ImporterEntry* importer(std::string_view name) const;
    [[nodiscard]] const ProcessorEntry* processor(std::string_view name) const;
    [[nodiscard]] const QuestionEntry* question(std::string_view name) const;
    [[nodiscard]] const WriterEntry* writer(std::type_index content) const;

    /// The importer that `values` or else the extension picks.
    [[nodiscard]] const ImporterEntry* importer_for(std::string_view source,
                                                    const SettingValues& values) const;
    /// An importer whose usual processor takes the setting `key`.
    [[nodiscard]] const ImporterEntry* importer_that_takes(std::string_view key) const;
    /// Whether the extension or the settings make this file an asset.
    [[nodiscard]] bool is_source(std::string_view source, const SettingValues& values) const;
    /// Either part is null if there is none, and the two may not fit each other.
    [[nodiscard]] Route route(std::string_view source, const SettingValues& values) const;

    [[nodiscard]] std::vector<std::string_view> keys() const;
    [[nodiscard]] bool declares(const Component* component, std::string_view key) const;
    [[nodiscard]] bool accumulates(std::string_view key) const;
    /// Whether setting `key` to `value` changes nothing for any component.
    [[nodiscard]] bool is_default(std::string_view key, const SettingValue& value) const;
    /// Throws SettingError unless something takes this value for this known key.
    void check(std::string_view key, const SettingValue& value) const;

private:
    struct Declaration {
        const Component* owner = nullptr;
        std::optional<std::string> default_text;
        bool accumulates = false;
    };

    void add_declarations(const Component& component);

    const Registry& registry_;
    std::map<std::string_view, const ImporterEntry*> importers_by_extension_;
    std::multimap<std::string_view, Declaration> declarations_;
};

}  // namespace galley::pipeline::builder
