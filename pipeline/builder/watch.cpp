// `galley watch`.
#include <galley/pipeline/build.hpp>

#include "builder/files.hpp"
#include "builder/record_store.hpp"
#include "builder/snapshot.hpp"

namespace galley::pipeline {

void watch(const Registry& registry, const BuildOptions& options,
           const std::function<bool(const BuildResult&)>& on_build) {
    builder::FolderWatcher watcher;
    watcher.add(options.root);
    for (bool is_first = true;; is_first = false) {
        try {
            if (!on_build(build(registry, options))) return;
        } catch (const FileError& error) {
            if (is_first) throw;
            options.on_diagnostic({Severity::error, error.place(), 0, error.what()});
        }
        bool found_new_folders = false;
        const builder::Snapshot snapshot(builder::RecordPaths(options.out).snapshot);
        for (const std::string& folder : snapshot.source_folders()) {
            found_new_folders = watcher.add(folder) || found_new_folders;
        }
        // A new folder may have changed between its listing and the start of its watch.
        if (!found_new_folders || snapshot.stamps_hold()) watcher.wait();
    }
}

}  // namespace galley::pipeline
