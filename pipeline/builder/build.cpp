// `galley build` and `galley why`.
#include <galley/pipeline/build.hpp>

#include "builder/archive.hpp"
#include "builder/asset_builder.hpp"
#include "builder/cache.hpp"
#include "builder/paths.hpp"
#include "builder/staleness.hpp"

#include <galley/format/asset_name.hpp>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

namespace galley::pipeline {

namespace {

using namespace builder;

void check_folders(const BuildOptions& options) {
    if (status_of(options.root).kind != FileKind::folder) {
        throw UsageError(options.root, "there is no such folder");
    }
    if (real_path(options.root) == real_path(options.out)) {
        throw UsageError(options.out, "the output folder cannot be the folder of sources");
    }
}

/// All that decides a build, besides the files that it looks at.
Digest configuration_of(const Registry& registry, const BuildOptions& options,
                        const SettingsFile& settings) {
    return hash_bytes(
        bytes_of(encode(tools_digest(registry), settings.text, options.settings, options.target,
                        options.strict, options.follow_links, options.root, real_path(options.root),
                        options.out, real_path(options.out))));
}

/// The assets that an earlier build wrote and that this one has no use for. Either of the two files
/// is enough to tell.
std::set<std::string> stale_assets(const AssetGraph& graph, const RecordStore& records,
                                   const KnownDigests& outputs) {
    std::set<std::string> stale;
    for (const auto& [name, record] : records.stored()) {
        if (graph.find(name) == nullptr) stale.emplace(name);
    }
    for (const auto& [file, entry] : outputs.entries) {
        const std::string_view name = std::string_view(file).substr(0, file.rfind('.'));
        if (graph.find(name) == nullptr) stale.emplace(name);
    }
    return stale;
}

/// Where the file system ignores case, `A.png` and `a.png` have one output.
bool shares_a_live_file(const AssetGraph& graph, const OutputFolder& outputs,
                        const std::string& name) {
    const auto alike = std::ranges::equal_range(
        graph.assets(), name, format::NameLess(),
        [](const Asset* asset) -> const std::string& { return asset->recipe.name; });
    return std::ranges::any_of(alike, [&](const Asset* asset) {
        return asset->output_stamp == status_of(outputs.path_of(name)).stamp;
    });
}

/// None if the file of records already says the same.
std::optional<std::vector<std::string_view>> changed_records(const AssetGraph& graph,
                                                             const RecordStore& records) {
    std::vector<std::string_view> current;
    bool changed = records.needs_rewriting();
    for (const Asset* asset : graph.assets()) {
        if (asset->result.status == AssetStatus::failed) continue;
        current.emplace_back(asset->record);
        changed = changed || records.stored().at(asset->recipe.name) != asset->record;
    }
    if (!changed && current.size() == records.stored().size()) return std::nullopt;
    return current;
}

void add_sources(SnapshotWriter& snapshot, SourceTree& tree) {
    const auto add = [&](std::string_view leaf, const SourceNode& node) {
        if (const std::optional<Sighting>& seen = SourceTree::sighting_of(node)) {
            snapshot.add(leaf, seen->stamp, seen->settled, seen->digest);
        }
    };
    tree.for_each_listed([&](SourceNode& folder) {
        snapshot.start_folder(Side::source, folder.name, folder.path);
        add(".", folder);
        for (const auto& child : tree.children(folder)) {
            if (child->kind != SourceNode::Kind::folder || child->is_link) {
                add(child->leaf(), *child);
            }
        }
    });
}

void add_outputs(SnapshotWriter& snapshot, const AssetGraph& graph, const std::string& out) {
    // Only this build has written there so far, so an output has until now to settle.
    const FileTime now = file_clock();
    std::optional<std::string_view> folder;
    for (const Asset* asset : graph.assets()) {
        if (asset->result.status == AssetStatus::failed) continue;
        const std::string& name = asset->recipe.name;
        if (std::exchange(folder, folder_of(name)) != folder_of(name)) {
            snapshot.start_folder(Side::output, *folder, join_path(out, *folder));
        }
        snapshot.add(std::string(leaf_of(name)).append(format::cooked_extension),
                     asset->output_stamp, is_settled(asset->output_stamp, now),
                     asset->output_digest);
    }
}

BuildResult repeat_summary(const SnapshotSummary& summary, const BuildOptions& options) {
    for (const Diagnostic& warning : summary.warnings) options.on_diagnostic(warning);
    return {.totals = {.up_to_date = summary.assets,
                       .skipped = summary.skipped,
                       .source_bytes = summary.source_bytes,
                       .cooked_bytes = summary.cooked_bytes}};
}

SnapshotSummary summarize(const BuildTotals& totals, const Digest& configuration,
                          std::vector<Diagnostic> warnings) {
    if (totals.failed > 0) return {};
    std::ranges::sort(warnings);
    return {configuration,       totals.cooked + totals.up_to_date + totals.cached,
            totals.skipped,      totals.source_bytes,
            totals.cooked_bytes, std::move(warnings)};
}

BuildResult build_locked(const Registry& registry, const BuildOptions& options,
                         const RecordPaths& paths, const Stopwatch& clock) {
    const SettingsFile settings = read_settings_file(options);
    const Digest configuration = configuration_of(registry, options, settings);
    const Snapshot earlier(paths.snapshot);
    // A build system's `clean` may have removed the records, which it expects to come back.
    if (!options.list_assets && earlier.summary().configuration == configuration &&
        status_of(paths.journal).kind == FileKind::missing &&
        status_of(paths.records).kind == FileKind::file && earlier.stamps_hold()) {
        return repeat_summary(earlier.summary(), options);
    }

    Project project(registry, options, settings, Hashing::as_read, earlier.digests(Side::source));
    OutputFolder outputs(options.out, paths.staging, earlier.digests(Side::output));
    RecordStore records(paths);
    const std::unique_ptr<Cache> cache =
        options.cache ? std::make_unique<Cache>(project, *options.cache, clock) : nullptr;
    records.begin();
    AssetBuilder builder(project, options, clock, outputs, &records, cache.get());
    AssetGraph& graph = builder.graph();
    graph.visit_all_sources();
    BuildResult result = builder.finish();

    for (const std::string& name : stale_assets(graph, records, outputs.known())) {
        if (!shares_a_live_file(graph, outputs, name))
            result.totals.removed += outputs.remove(name);
        outputs.prune(name);
    }
    records.commit(changed_records(graph, records), [&] {
        SnapshotWriter snapshot;
        add_sources(snapshot, project.tree());
        add_outputs(snapshot, graph, options.out);
        return snapshot.finish(summarize(result.totals, configuration, builder.told()));
    });
    if (const auto warning = cache ? cache->finish() : std::nullopt)
        options.on_diagnostic(*warning);
    return result;
}

}  // namespace

BuildResult build(const Registry& registry, const BuildOptions& options) {
    const Stopwatch clock;
    check_folders(options);
    const RecordPaths paths(options.out);
    make_folders(options.out);
    make_folder(paths.folder);
    const File lock = File::open_to_update(paths.lock);
    lock.lock(options.on_wait);

    BuildResult result;
    with_threads(options.jobs, [&] { result = build_locked(registry, options, paths, clock); });
    result.seconds = clock.seconds();
    return result;
}

std::vector<Forecast> forecast_build(const Registry& registry, const BuildOptions& options) {
    check_folders(options);
    const RecordPaths paths(options.out);
    const Snapshot earlier(paths.snapshot);
    Project project(registry, options, read_settings_file(options), Hashing::as_read,
                    earlier.digests(Side::source));
    const OutputFolder outputs(options.out, "", earlier.digests(Side::output));
    const RecordStore records(paths);

    std::mutex mutex;
    std::map<std::string, std::vector<std::string>> reasons_by_name;
    // An asset that has changed is taken to need what it needed before.
    AssetGraph graph(project, options.memory_budget, &records, [&](Asset& asset) {
        std::optional<Record> record = records.find(asset.recipe.name);
        std::vector<std::string> reasons{"it is new, or failed in the last build"};
        if (record) {
            reasons = find_changes(project, asset.recipe, *record,
                                   std::numeric_limits<std::size_t>::max());
            if (!outputs.check(record->name, record->output)) {
                reasons.emplace_back("its cooked file is missing or altered");
            }
        }
        const std::scoped_lock lock(mutex);
        reasons_by_name[asset.recipe.name] = std::move(reasons);
        return AssetGraph::Needs{.requests = std::move(record).value_or(Record()).requests};
    });
    with_threads(options.jobs, [&] { graph.visit_all_sources(); });
    for (const std::string& name : stale_assets(graph, records, outputs.known())) {
        reasons_by_name[name] = {"it would be removed: its source is gone, or nothing needs it"};
    }

    std::vector<Forecast> forecasts;
    forecasts.reserve(reasons_by_name.size());
    for (auto& [name, reasons] : reasons_by_name) forecasts.push_back({name, std::move(reasons)});
    return forecasts;
}

}  // namespace galley::pipeline
