#include <galley/pipeline/setting_value.hpp>

#include <galley/pipeline/settings.hpp>

#include <fmt/format.h>

namespace galley::pipeline {

namespace {

template <class T>
const T& expect(const SettingValue& setting, std::string_view wanted) {
    if (const T* value = std::get_if<T>(&setting.value)) return *value;
    throw SettingError(fmt::format("expected {}, not {}", wanted, setting.to_toml()));
}

std::string toml_of(bool value) { return value ? "true" : "false"; }

std::string toml_of(double value) { return fmt::format("{}", value); }

std::string toml_of(const std::string& text) {
    std::string quoted = "\"";
    for (const unsigned char c : text) {
        if (c == '"' || c == '\\') quoted += '\\';
        quoted += c < 0x20 ? fmt::format("\\u{:04x}", c) : std::string(1, static_cast<char>(c));
    }
    return quoted + '"';
}

std::string toml_of(const SettingValue::List& list) {
    std::vector<std::string> items;
    items.reserve(list.size());
    for (const SettingValue& item : list) items.push_back(item.to_toml());
    return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string toml_of(const SettingValue::Table& table) {
    std::vector<std::string> items;
    items.reserve(table.size());
    for (const auto& [key, item] : table) items.push_back(toml_of(key) + " = " + item.to_toml());
    return fmt::format("{{{}}}", fmt::join(items, ", "));
}

}  // namespace

bool SettingValue::as_bool() const { return expect<bool>(*this, "true or false"); }
double SettingValue::as_number() const { return expect<double>(*this, "a number"); }
const std::string& SettingValue::as_text() const { return expect<std::string>(*this, "text"); }
const SettingValue::List& SettingValue::as_list() const { return expect<List>(*this, "a list"); }
const SettingValue::Table& SettingValue::as_table() const {
    return expect<Table>(*this, "a table");
}

std::string SettingValue::to_toml() const {
    return std::visit([](const auto& held) { return toml_of(held); }, value);
}

}  // namespace galley::pipeline
