#include "builder/catalog.hpp"

#include "builder/paths.hpp"

#include <algorithm>
#include <exception>
#include <span>

namespace galley::pipeline::builder {

namespace {

template <class Entry, class Test>
const Entry* last_where(std::span<const Entry> entries, const Test& test) {
    const auto found = std::find_if(entries.rbegin(), entries.rend(), test);
    return found != entries.rend() ? &*found : nullptr;
}

template <class Entry>
const Entry* last_named(std::span<const Entry> entries, std::string_view name) {
    return last_where(entries, [&](const Entry& entry) { return entry.name == name; });
}

template <class Entry>
void check_names_one_of(std::span<const Entry> entries, const SettingValue& value) {
    std::vector<std::string_view> names;
    names.reserve(entries.size());
    for (const Entry& entry : entries) names.push_back(entry.name);
    parse_choice(value, names);
}

const std::string* text_of(const SettingValues& values, std::string_view key) {
    const auto found = values.find(key);
    return found != values.end() ? std::get_if<std::string>(&found->second.value) : nullptr;
}

}  // namespace

Catalog::Catalog(const Registry& registry) : registry_(registry) {
    for (const ImporterEntry& entry : registry.importers()) {
        if (importer(entry.name) != &entry) continue;
        add_declarations(entry);
        for (const std::string_view extension : entry.extensions) {
            importers_by_extension_[extension] = &entry;
        }
    }
    for (const ProcessorEntry& entry : registry.processors()) {
        if (processor(entry.name) == &entry) add_declarations(entry);
    }
}

void Catalog::add_declarations(const Component& component) {
    component.with_settings([&](const SettingList& list) {
        for (const Setting& setting : list.settings()) {
            Declaration declared{.owner = &component, .accumulates = setting.accumulates};
            if (setting.default_value) declared.default_text = setting.default_value->to_toml();
            declarations_.emplace(setting.key, std::move(declared));
        }
    });
}

const ImporterEntry* Catalog::importer(std::string_view name) const {
    return last_named(registry_.importers(), name);
}

const ProcessorEntry* Catalog::processor(std::string_view name) const {
    return last_named(registry_.processors(), name);
}

const QuestionEntry* Catalog::question(std::string_view name) const {
    return last_named(registry_.questions(), name);
}

const WriterEntry* Catalog::writer(std::type_index content) const {
    return last_where(registry_.writers(),
                      [&](const WriterEntry& entry) { return entry.content == content; });
}

const ImporterEntry* Catalog::importer_for(std::string_view source,
                                           const SettingValues& values) const {
    if (const std::string* name = text_of(values, key::importer)) return importer(*name);
    const auto found = importers_by_extension_.find(extension_of(source));
    return found != importers_by_extension_.end() ? found->second : nullptr;
}

const ImporterEntry* Catalog::importer_that_takes(std::string_view key) const {
    const auto& importers = registry_.importers();
    const auto found = std::ranges::find_if(importers, [&](const ImporterEntry& entry) {
        return declares(processor(entry.default_processor), key);
    });
    return found != importers.end() ? &*found : nullptr;
}

bool Catalog::is_source(std::string_view source, const SettingValues& values) const {
    const auto skip = values.find(key::skip);
    if (skip != values.end() && skip->second.as_bool()) return false;
    return route(source, values).importer != nullptr;
}

Route Catalog::route(std::string_view source, const SettingValues& values) const {
    const ImporterEntry* usual = importer_for(source, values);
    const std::string* name = text_of(values, key::processor);
    if (name == nullptr) {
        return {usual, usual != nullptr ? processor(usual->default_processor) : nullptr};
    }
    const ProcessorEntry* chosen = processor(*name);
    if (chosen == nullptr || values.contains(key::importer) ||
        (usual != nullptr && usual->output == chosen->input)) {
        return {usual, chosen};
    }
    // An importer with no extensions reads any file, for the processors that take its output.
    const ImporterEntry* general = last_where(registry_.importers(), [&](const auto& entry) {
        return entry.extensions.empty() && entry.output == chosen->input;
    });
    return {general != nullptr ? general : usual, chosen};
}

std::vector<std::string_view> Catalog::keys() const {
    std::vector<std::string_view> keys{key::importer, key::processor, key::skip};
    keys.reserve(keys.size() + declarations_.size());
    for (const auto& [key, declared] : declarations_) keys.push_back(key);
    return keys;
}

bool Catalog::declares(const Component* component, std::string_view key) const {
    const auto [first, last] = declarations_.equal_range(key);
    return std::any_of(first, last, [&](const auto& it) { return it.second.owner == component; });
}

bool Catalog::accumulates(std::string_view key) const {
    const auto [first, last] = declarations_.equal_range(key);
    return std::any_of(first, last, [](const auto& it) { return it.second.accumulates; });
}

bool Catalog::is_default(std::string_view key, const SettingValue& value) const {
    const auto [first, last] = declarations_.equal_range(key);
    const std::string text = value.to_toml();
    return first != last &&
           std::all_of(first, last, [&](const auto& it) { return it.second.default_text == text; });
}

void Catalog::check(std::string_view key, const SettingValue& value) const {
    if (key == key::importer) check_names_one_of(registry_.importers(), value);
    if (key == key::processor) check_names_one_of(registry_.processors(), value);
    if (key == key::skip) static_cast<void>(value.as_bool());

    std::exception_ptr refusal;
    const auto [first, last] = declarations_.equal_range(key);
    for (auto declared = first; declared != last; ++declared) {
        try {
            declared->second.owner->with_settings([&](const SettingList& list) {
                std::ranges::find(list.settings(), key, &Setting::key)->assign(value);
            });
            return;
        } catch (const SettingError&) {
            refusal = std::current_exception();
        }
    }
    if (refusal) std::rethrow_exception(refusal);
}

}  // namespace galley::pipeline::builder
