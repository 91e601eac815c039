// `galley watch`.
#include <galley/pipeline/build.hpp>

#include "builder/cooker.hpp"
#include "builder/files.hpp"
#include "builder/head_start.hpp"
#include "builder/record_store.hpp"
#include "builder/snapshot.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace galley::pipeline {

namespace {

using namespace builder;

BuildResult build_after_saves(const Registry& registry, const BuildOptions& options,
                              const std::set<std::string>& saved) {
    const Stopwatch clock;
    const std::set<std::string> cooked_early = give_head_start(registry, options, saved);
    BuildResult result = build(registry, options);
    const std::uint64_t miscounted =
        std::min<std::uint64_t>(cooked_early.size(), result.totals.up_to_date);
    result.totals.up_to_date -= miscounted;
    result.totals.cooked += miscounted;
    for (AssetResult& asset : result.assets) {
        if (asset.status == AssetStatus::up_to_date && cooked_early.contains(asset.name)) {
            asset.status = AssetStatus::cooked;
        }
    }
    result.seconds = clock.seconds();
    return result;
}

/// Returns the names of the files that were saved.
std::set<std::string> wait_for_changes(FolderWatcher& watcher, const BuildOptions& options) {
    if (watcher.add(options.root, "")) return {};

    bool found_new_folders = false;
    const Snapshot snapshot(RecordPaths(options.out).snapshot);
    for (const SnapshotGroup& group : snapshot.groups()) {
        if (group.side != Side::source) continue;
        found_new_folders |= watcher.add(std::string(group.path), group.name);
    }
    // A new folder may have changed between its listing and the start of its watch.
    if (found_new_folders && !snapshot.stamps_hold()) return {};
    return watcher.wait();
}

}  // namespace

void watch(const Registry& registry, const BuildOptions& options,
           const std::function<bool(const BuildResult&)>& on_build) {
    FolderWatcher watcher;
    watcher.add(options.root, "");
    std::set<std::string> saved;
    for (bool is_first = true;; is_first = false) {
        try {
            if (!on_build(build_after_saves(registry, options, saved))) return;
        } catch (const FileError& error) {
            if (is_first) throw;
            options.on_diagnostic({Severity::error, error.place(), 0, error.what()});
            // A checkout may take the whole root away and bring it back.
            while (status_of(options.root).kind != FileKind::folder) {
                std::this_thread::sleep_for(std::chrono::milliseconds(100));
            }
        }
        saved = wait_for_changes(watcher, options);
    }
}

}  // namespace galley::pipeline
