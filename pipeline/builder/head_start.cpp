#include "builder/head_start.hpp"

#include "builder/archive.hpp"
#include "builder/asset_builder.hpp"
#include "builder/scheduler.hpp"

#include <algorithm>

namespace galley::pipeline::builder {

namespace {

/// More than a person saves at once. A build is quicker for so many, and may have a cache.
constexpr std::size_t most_saved = 16;

void add_recipes(Project& project, const Record& record, const std::set<std::string>& saved,
                 std::vector<Recipe>& recipes) {
    const auto is_saved = [&](const Observation& seen) {
        return seen.probe == Probe::file && saved.contains(seen.subject);
    };
    if (std::ranges::any_of(record.observations, is_saved) &&
        project.tree().find(record.name) != nullptr) {
        recipes.push_back(plain_recipe(project.settings(), record.name));
    }
    // Only those that ask for a derived asset know its settings.
    for (const Request& request : record.requests) {
        if (!request.embedded && saved.contains(request.source)) {
            recipes.push_back(project.recipe_for(request));
        }
    }
}

std::vector<Recipe> recipes_reading(Project& project, const RecordStore& records,
                                    const std::set<std::string>& saved) {
    std::vector<Recipe> recipes;
    for (const auto& [name, bytes] : records.stored()) {
        // Searching a record is much cheaper than decoding it.
        const auto is_mentioned = [text = bytes](const std::string& file) {
            return text.contains(file);
        };
        if (std::ranges::none_of(saved, is_mentioned)) continue;
        if (const auto record = try_decode<Record>(bytes)) {
            add_recipes(project, *record, saved, recipes);
        }
    }
    return recipes;
}

}  // namespace

std::set<std::string> give_head_start(const Registry& registry, const BuildOptions& options,
                                      const std::set<std::string>& saved) try {
    if (saved.empty() || saved.size() > most_saved) return {};
    const RecordPaths paths(options.out);
    if (own_status_of(paths.folder).kind != FileKind::folder) return {};
    const File lock = File::open_to_update(paths.lock);
    lock.lock(options.on_wait);

    Project project(registry, options, read_settings_file(options), Hashing::as_read);
    RecordStore records(paths);
    std::vector<Recipe> recipes = recipes_reading(project, records, saved);
    if (recipes.empty()) return {};

    BuildOptions silent = options;
    silent.on_diagnostic = [](const Diagnostic& /*unused*/) {};
    const Stopwatch clock;
    OutputFolder outputs(options.out, paths.staging);
    records.begin();
    AssetBuilder builder(project, silent, clock, outputs, &records, nullptr);
    with_threads(options.jobs, [&] { builder.graph().visit_from(std::move(recipes)); });
    std::set<std::string> cooked;
    for (const Asset* asset : builder.graph().assets()) {
        if (asset->result.status == AssetStatus::cooked) cooked.insert(asset->recipe.name);
    }
    return cooked;
} catch (const FileError&) {
    return {};
}

}  // namespace galley::pipeline::builder
