#include <galley/pipeline/settings.hpp>

#include <galley/pipeline/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace galley::pipeline {

namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char from : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (from == b[i - 1] ? 0 : 1);
            diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
        }
    }
    return row.back();
}

double number_in(const SettingValue& value, NumberRange range) {
    const double number = value.as_number();
    if (number >= range.min && number <= range.max) return number;
    throw SettingError(
        fmt::format("expected a number from {:g} to {:g}, not {}", range.min, range.max, number));
}

}  // namespace

std::string suggest_nearest(std::string_view word, std::span<const std::string_view> candidates) {
    if (candidates.empty()) return "";
    const std::string lower = ascii_lower(word);
    const auto distance = [&](std::string_view other) { return edit_distance(lower, other); };
    return fmt::format("; did you mean `{}`?", std::ranges::min(candidates, {}, distance));
}

std::size_t parse_choice(const SettingValue& value, std::span<const std::string_view> names) {
    const auto* text = std::get_if<std::string>(&value.value);
    const std::string word = text != nullptr ? *text : value.to_toml();
    const auto found = std::ranges::find(names, word);
    if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
    throw SettingError(fmt::format("expected one of {}, not `{}`{}", fmt::join(names, ", "), word,
                                   suggest_nearest(word, names)));
}

void SettingList::flag(std::string_view key, bool& field, std::string_view help) {
    add({key, help, "true | false", SettingValue{field},
         [&field](const SettingValue& value) { field = value.as_bool(); }});
}

void SettingList::number(std::string_view key, float& field, std::string_view help,
                         NumberRange range) {
    add({key, help, "number", SettingValue{double{field}},
         [&field, range](const SettingValue& value) {
             field = static_cast<float>(number_in(value, range));
         }});
}

void SettingList::number(std::string_view key, std::optional<float>& field, std::string_view help,
                         NumberRange range) {
    add({key, help, "number", std::nullopt, [&field, range](const SettingValue& value) {
             field = static_cast<float>(number_in(value, range));
         }});
}

void SettingList::integer(std::string_view key, int& field, std::string_view help,
                          NumberRange range) {
    add({key, help, "integer", SettingValue{static_cast<double>(field)},
         [&field, range](const SettingValue& value) {
             const double number = number_in(value, range);
             if (number != std::trunc(number)) {
                 throw SettingError(fmt::format("expected a whole number, not {}", number));
             }
             field = static_cast<int>(number);
         }});
}

void SettingList::numbers(std::string_view key, std::span<float> field, std::string_view help) {
    SettingValue::List initial;
    for (const float number : field) initial.push_back({double{number}});
    add({key, help, fmt::format("{} numbers", field.size()), SettingValue{std::move(initial)},
         [field](const SettingValue& value) {
             const SettingValue::List& list = value.as_list();
             if (list.size() != field.size()) {
                 throw SettingError(
                     fmt::format("expected {} numbers, not {}", field.size(), value.to_toml()));
             }
             std::ranges::transform(list, field.begin(), [](const SettingValue& item) {
                 return static_cast<float>(number_in(item, {}));
             });
         }});
}

void SettingList::text(std::string_view key, std::string& field, std::string_view help) {
    add({key, help, "text", field.empty() ? std::nullopt : std::optional(SettingValue{field}),
         [&field](const SettingValue& value) { field = value.as_text(); }});
}

void SettingList::texts(std::string_view key, std::vector<std::string>& field,
                        std::string_view help) {
    SettingValue::List initial;
    for (const std::string& item : field) initial.push_back({item});
    add({key, help, "list of text", SettingValue{std::move(initial)},
         [&field](const SettingValue& value) {
             field.clear();
             for (const SettingValue& item : value.as_list()) field.push_back(item.as_text());
         }});
}

void SettingList::add_choice(std::string_view key, std::size_t initial,
                             std::vector<std::string_view> names, std::string_view help,
                             std::function<void(std::size_t)> store) {
    add({key, help, fmt::format("{}", fmt::join(names, " | ")),
         SettingValue{std::string(names.at(initial))},
         [names = std::move(names), store = std::move(store)](const SettingValue& value) {
             store(parse_choice(value, names));
         }});
}

}  // namespace galley::pipeline
