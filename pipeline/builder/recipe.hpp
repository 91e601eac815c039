// What an asset is made from, and what it is therefore called.
#pragma once

#include "builder/catalog.hpp"
#include "builder/digest.hpp"
#include "builder/project_settings.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace galley::pipeline::builder {

struct Recipe {
    std::string name;
    /// A file's name. For embedded bytes, the asset's own.
    std::string source;
    SettingValues values;
    /// The digest of the bytes, if they are embedded in another source.
    std::optional<Digest> embedded;
};

/// Whether the two would cook the same content.
bool agree(const Catalog& catalog, const Recipe& a, const Recipe& b);

/// An `AssetRequest` as it is recorded.
struct Request {
    struct Override : SettingOverride {
        void serialize(auto& archive) { archive(key, value, label); }
    };

    std::string source;
    std::optional<Digest> embedded;
    std::vector<Override> overrides;
    /// The source of the asset that asks. Embedded bytes take the rules that match it.
    std::string owner;
    /// The answer that it got.
    std::string name;

    void serialize(auto& archive) { archive(source, embedded, overrides, owner, name); }
};

/// With no name yet.
Request to_request(const AssetRequest& asset, const std::string& owner);

Recipe plain_recipe(const ProjectSettings& settings, const std::string& source);

Recipe requested_recipe(const Catalog& catalog, const ProjectSettings& settings,
                        const Request& request);

}  // namespace galley::pipeline::builder
