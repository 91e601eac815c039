#include "processors/material/material_rules.hpp"

#include "processors/material/texture_slots.hpp"

#include <fmt/core.h>

namespace galley::pipeline {

namespace {

/// Where the UTF-8 character that starts at `at` ends.
std::size_t after_character(std::string_view text, std::size_t at) {
    const auto continues = [](unsigned char byte) { return byte >> 6U == 2; };
    return std::find_if_not(text.begin() + at + 1, text.end(), continues) - text.begin();
}

/// Unlike a glob on a path, this gives slashes, brackets and letter case no special treatment.
bool name_matches(std::string_view pattern, std::string_view name) {
    std::size_t in_pattern = 0;
    std::size_t after_star = 0;
    std::size_t retry_from = 0;
    for (std::size_t in_name = 0; in_name < name.size();) {
        const bool has_more = in_pattern < pattern.size();
        if (has_more && pattern[in_pattern] == '*') {
            after_star = ++in_pattern;
            retry_from = in_name;
        } else if (has_more && pattern[in_pattern] == '?') {
            ++in_pattern;
            in_name = after_character(name, in_name);
        } else if (has_more && pattern[in_pattern] == name[in_name]) {
            ++in_pattern;
            ++in_name;
        } else if (after_star != 0) {
            in_pattern = after_star;
            in_name = retry_from = after_character(name, retry_from);
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', in_pattern) == std::string_view::npos;
}

FileReference from_root(const std::string& path) {
    return {.written = path, .from = "galley.toml"};
}

void set_effect(MaterialContent& material, const std::string& path) {
    if (path.empty()) {
        material.effect.reset();
    } else if (!material.effect || material.effect->effect != from_root(path)) {
        // Parameters belong to the effect that they were given for.
        material.effect = EffectMaterialContent{.effect = from_root(path)};
    }
}

void set_texture(MaterialContent& material, const std::string& slot_name, const TextureRule& rule,
                 RuledSlots& ruled) {
    ruled.custom.erase(slot_name);
    ruled.without_usage.erase(slot_name);
    if (rule.file.empty()) {
        material.textures.erase(slot_name);
        return;
    }
    const StockSlot* stock = find_stock_slot(slot_name);
    if (stock == nullptr) ruled.custom.insert(slot_name);
    if (stock == nullptr && !rule.usage) ruled.without_usage.insert(slot_name);

    // The source's UV set, sampler and transform still describe how the mesh is mapped.
    TextureReference& texture = material.textures[slot_name];
    texture.file = from_root(rule.file);
    texture.embedded.reset();
    texture.usage = rule.usage.value_or(stock != nullptr ? stock->usage : TextureUsage::color);
}

}  // namespace

RuledSlots apply_rules(MaterialContent& material, const MaterialSettings& settings) {
    if (!settings.effect.empty()) set_effect(material, settings.effect);
    RuledSlots ruled;
    for (const MaterialRule& rule : settings.rules) {
        if (!name_matches(rule.name, material.name)) continue;
        if (rule.effect) set_effect(material, *rule.effect);
        for (const auto& [name, value] : rule.parameters) {
            if (!material.effect) {
                throw ContentError({.object = material.name},
                                   fmt::format("a rule sets the parameter `{}`, but the material "
                                               "has no effect; give the rule an `effect`",
                                               name));
            }
            material.effect->parameters.insert_or_assign(name, value);
        }
        for (const auto& [name, texture] : rule.textures)
            set_texture(material, name, texture, ruled);
    }
    return ruled;
}

}  // namespace galley::pipeline
