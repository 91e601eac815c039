// Cooked assets shared between builds and machines. What an asset reads is known only once it is
// cooked, so there are two kinds of entry:
//
//     records/ab/<key>   the latest few records of an asset, keyed by what is known beforehand: its
//                        name, its source's digest, its importer and processor and their settings
//     files/ab/<digest>  a cooked file
//
// A record is used only if all of its observations hold here, and a file only if it has its digest.
#pragma once

#include "builder/cache_store.hpp"
#include "builder/cooker.hpp"
#include "builder/project.hpp"

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace galley::pipeline::builder {

/// Safe to call from any thread. A store that fails is left alone for the rest of the build.
class Cache {
public:
    /// Throws UsageError for a URL of another kind than HTTP.
    Cache(Project& project, const CacheOptions& options, const Stopwatch& clock);

    std::optional<Cooked> fetch(const Recipe& recipe);
    void store(const Recipe& recipe, const Cooked& cooked);

    /// Returns a warning if the store has failed.
    std::optional<Diagnostic> finish();

private:
    Digest key_of(const Recipe& recipe);
    std::vector<Record> records_at(const Digest& key);
    void warn(const FileError& error, std::string_view outcome);

    Project& project_;
    const Stopwatch& clock_;
    std::unique_ptr<CacheStore> store_;
    std::atomic<bool> can_read_ = true;
    std::atomic<bool> can_write_;
    std::once_flag warned_;
    std::optional<Diagnostic> warning_;
};

}  // namespace galley::pipeline::builder
