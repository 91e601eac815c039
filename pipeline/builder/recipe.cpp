#include "builder/recipe.hpp"

#include "builder/archive.hpp"
#include "builder/paths.hpp"

#include <algorithm>

namespace galley::pipeline::builder {

namespace {

using Overrides = std::vector<Request::Override>;

/// `text` with `_` for all that some file system would refuse or misread.
std::string safe_in_a_name(std::string text) {
    const auto is_unsafe = [](unsigned char c) {
        return c <= ' ' || c >= 0x7f || std::string_view(R"(/\:*?"<>|@)").contains(c);
    };
    std::ranges::replace_if(text, is_unsafe, '_');
    return text;
}

Overrides differences(const Catalog& catalog, Overrides overrides, const SettingValues& values) {
    std::erase_if(overrides, [&](const SettingOverride& change) {
        const auto own = values.find(change.key);
        return own != values.end() ? own->second.to_toml() == change.value.to_toml()
                                   : catalog.is_default(change.key, change.value);
    });
    return overrides;
}

/// In order of key, from last to first, so that `usage` leads.
std::string suffix_for(Overrides overrides) {
    std::ranges::sort(overrides, std::greater(), &SettingOverride::key);
    std::string suffix;
    for (const SettingOverride& change : overrides) {
        suffix += '@';
        suffix += safe_in_a_name(change.label.empty() ? change.key + '=' + change.value.to_toml()
                                                      : change.label);
    }
    return suffix;
}

std::string encode_changes(const Catalog& catalog, const SettingValues& values) {
    Encoder encoder;
    for (const auto& [key, value] : values) {
        if (!catalog.is_default(key, value)) encoder(key, value);
    }
    return std::move(encoder.bytes);
}

/// Rules see an embedded PNG in `hero.glb` both by that name and as `hero.glb.png`.
Recipe embedded_recipe(const Catalog& catalog, const ProjectSettings& settings,
                       const Request& request) {
    const std::string extension = safe_in_a_name(extension_of(request.source));
    const std::string alias = request.owner + extension;
    const std::string derived_alias =
        alias + suffix_for(differences(catalog, request.overrides, {}));
    Recipe recipe{.values = settings.values_for({request.owner, alias, derived_alias}),
                  .embedded = request.embedded};
    // The owner's other settings would split one image into many assets.
    const Route route = catalog.route(alias, {});
    std::erase_if(recipe.values, [&](const auto& setting) {
        return !catalog.declares(route.importer, setting.first) &&
               !catalog.declares(route.processor, setting.first);
    });
    for (const SettingOverride& change : request.overrides)
        recipe.values[change.key] = change.value;

    const std::string identity = encode(*request.embedded, encode_changes(catalog, recipe.values));
    recipe.name = "@embedded/" + hash_bytes(bytes_of(identity)).hex() + extension;
    recipe.source = recipe.name;
    return recipe;
}

Recipe file_recipe(const Catalog& catalog, const ProjectSettings& settings,
                   const Request& request) {
    Recipe recipe = plain_recipe(settings, request.source);
    const Overrides changes = differences(catalog, request.overrides, recipe.values);
    if (changes.empty()) return recipe;

    recipe.name += suffix_for(changes);
    recipe.values = settings.values_for({recipe.source, recipe.name});
    // A rule for the derived name cannot undo what was asked for.
    for (const SettingOverride& change : request.overrides)
        recipe.values[change.key] = change.value;
    return recipe;
}

}  // namespace

bool agree(const Catalog& catalog, const Recipe& a, const Recipe& b) {
    return a.source == b.source && a.embedded == b.embedded &&
           encode_changes(catalog, a.values) == encode_changes(catalog, b.values);
}

Request to_request(const AssetRequest& asset, const std::string& owner) {
    Request request{.source = asset.source, .owner = owner};
    if (asset.embedded) request.embedded = content_digest(*asset.embedded);
    request.overrides.reserve(asset.overrides.size());
    for (const SettingOverride& change : asset.overrides) request.overrides.push_back({change});
    return request;
}

Recipe plain_recipe(const ProjectSettings& settings, const std::string& source) {
    return {source, source, settings.values_for({source})};
}

Recipe requested_recipe(const Catalog& catalog, const ProjectSettings& settings,
                        const Request& request) {
    if (request.embedded) return embedded_recipe(catalog, settings, request);
    Recipe recipe = file_recipe(catalog, settings, request);
    // Where the extension tells nothing, the settings that are asked for tell the kind of content.
    if (!request.overrides.empty() && !catalog.route(recipe.source, recipe.values).importer) {
        if (const ImporterEntry* importer = catalog.importer_that_takes(request.overrides[0].key)) {
            recipe.values[std::string(key::importer)] = SettingValue{std::string(importer->name)};
        }
    }
    return recipe;
}

}  // namespace galley::pipeline::builder
