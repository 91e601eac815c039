#include <galley/pipeline/material_processor.hpp>

#include "processors/material/texture_slots.hpp"

#include <fmt/core.h>

#include <array>

namespace galley::pipeline {

namespace {

/// The position of `key` among `keys`.
std::size_t find_key(const std::string& key, std::span<const std::string_view> keys) {
    const auto found = std::ranges::find(keys, key);
    if (found == keys.end()) {
        throw SettingError(fmt::format("unknown key `{}`{}", key, suggest_nearest(key, keys)));
    }
    return static_cast<std::size_t>(found - keys.begin());
}

OpaqueValue parse_parameter(const SettingValue& value) {
    if (std::holds_alternative<bool>(value.value)) return value.as_bool();
    if (!std::holds_alternative<SettingValue::List>(value.value)) return value.as_number();
    std::vector<double> numbers;
    numbers.reserve(value.as_list().size());
    for (const SettingValue& item : value.as_list()) numbers.push_back(item.as_number());
    return numbers;
}

TextureRule parse_texture(const SettingValue& value) {
    if (!std::holds_alternative<SettingValue::Table>(value.value)) return {value.as_text()};
    constexpr std::array<std::string_view, 2> keys{"file", "usage"};
    TextureRule rule;
    for (const auto& [key, item] : value.as_table()) {
        if (find_key(key, keys) == 0) {
            rule.file = item.as_text();
        } else {
            rule.usage = static_cast<TextureUsage>(parse_choice(item, usage_names));
        }
    }
    if (rule.file.empty()) throw SettingError("a texture's table needs a `file`");
    return rule;
}

MaterialRule parse_rule(const SettingValue& value) {
    constexpr std::array<std::string_view, 4> keys{"name", "effect", "parameters", "textures"};
    MaterialRule rule;
    for (const auto& [key, item] : value.as_table()) {
        switch (find_key(key, keys)) {
            case 0: rule.name = item.as_text(); break;
            case 1: rule.effect = item.as_text(); break;
            case 2:
                for (const auto& [name, parameter] : item.as_table()) {
                    rule.parameters.emplace(name, parse_parameter(parameter));
                }
                break;
            default:
                for (const auto& [name, texture] : item.as_table()) {
                    rule.textures.emplace(name, parse_texture(texture));
                }
        }
    }
    return rule;
}

}  // namespace

void MaterialSettings::declare(SettingList& list) {
    list.text("effect", effect, "The effect for all of a model's materials, by its asset name");
    list.add(
        {.key = "material",
         .help = "Picks materials by `name` and sets their `effect`, `parameters` and `textures`",
         .type = "[[rule.material]] tables",
         .assign =
             [this](const SettingValue& value) {
                 rules.clear();
                 for (const SettingValue& table : value.as_list()) {
                     rules.push_back(parse_rule(table));
                 }
             },
         .accumulates = true});
    list.choice("missing_textures", missing_textures, {"error", "warn"},
                "Whether a texture that is not found fails the model or gets a placeholder");
}

}  // namespace galley::pipeline
