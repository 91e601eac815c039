#pragma once

#include "builder/catalog.hpp"
#include "builder/path_lookup.hpp"
#include "builder/project_settings.hpp"
#include "builder/recipe.hpp"
#include "builder/record.hpp"
#include "builder/snapshot.hpp"
#include "builder/source_reader.hpp"
#include "builder/source_tree.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace galley::pipeline::builder {

struct LookupDetail {
    std::string from;
    PathSyntax syntax{};
    Search search{};
    std::string source;

    void serialize(auto& archive) { archive(from, syntax, search, source); }
};

/// The reply to a question, or why the file gave none.
struct Reply {
    bool failed = false;
    std::string text;

    void serialize(auto& archive) { archive(failed, text); }
};

/// The world as one build sees it: the tools, the settings and the sources. Cooking and the check
/// of a record get their answers from the same calls here. Safe to call from any thread.
class Project {
public:
    /// `known` spares the hashing of files whose stamps are as they were. Throws UsageError.
    Project(const Registry& registry, const BuildOptions& options, const SettingsFile& file,
            Hashing hashing, KnownDigests known = {});

    [[nodiscard]] const Catalog& catalog() const { return catalog_; }
    [[nodiscard]] const ProjectSettings& settings() const { return settings_; }
    [[nodiscard]] SourceTree& tree() { return tree_; }
    [[nodiscard]] Target target() const { return target_; }
    [[nodiscard]] Hashing hashing() const { return hashing_; }

    [[nodiscard]] Recipe recipe_for(const Request& request) const {
        return requested_recipe(catalog_, settings_, request);
    }

    /// Throws ContentError unless `name` is a file that may be read.
    SourceNode& file(std::string_view name);
    /// None if it cannot be read.
    std::optional<Digest> digest_of(SourceNode& file);
    Lookup locate(const std::string& written, const LookupDetail& detail);
    Reply ask(std::string_view question, std::string_view name);

    /// Fills in what `query` finds now, for an asset made by `recipe`. A question whose basis still
    /// holds keeps its answer. Throws DamagedData if the query makes no sense.
    Observation observe(Observation query, const Recipe& recipe);

private:
    struct AskedOnce {
        std::once_flag asked;
        Reply reply;
    };

    [[nodiscard]] std::string settings_answer(const Observation& query, const Recipe& recipe) const;
    [[nodiscard]] std::string describe(const Component* component, const Recipe& recipe) const;
    std::string digest_answer(std::string_view name);

    Catalog catalog_;
    ProjectSettings settings_;
    SourceTree tree_;
    Target target_;
    Hashing hashing_;
    KnownDigests known_;
    std::string libraries_;
    std::mutex mutex_;
    std::map<std::pair<std::string, std::string>, AskedOnce> replies_;
};

/// Covers the version of galley and of all that the registry holds, but no setting.
Digest tools_digest(const Registry& registry);

}  // namespace galley::pipeline::builder
