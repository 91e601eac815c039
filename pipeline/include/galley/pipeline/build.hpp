// What `galley build`, `cook`, `why` and `watch` do, as functions.
#pragma once

#include <galley/pipeline/registry.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace galley::pipeline {

/// A fault in a file, or in reaching it, that is no one asset's.
class FileError : public std::runtime_error {
public:
    FileError(std::string place, const std::string& cause)
        : std::runtime_error(cause), place_(std::move(place)) {}

    /// A path, with `:line` where that is known.
    [[nodiscard]] const std::string& place() const noexcept { return place_; }

private:
    std::string place_;
};

/// A fault in the options or in galley.toml.
class UsageError : public FileError {
public:
    using FileError::FileError;
};

enum class Severity : std::uint8_t { warning, error };

struct Diagnostic {
    Severity severity{};
    /// A path from the working folder, or a URL.
    std::string file;
    /// From 1; 0 if unknown.
    std::uint32_t line = 0;
    std::string message;

    auto operator<=>(const Diagnostic&) const = default;
    void serialize(auto& archive) { archive(severity, file, line, message); }
};

struct CacheOptions {
    /// A folder, or an http:// or https:// URL.
    std::string location;
    bool read_only = false;
    /// The most bytes that a folder keeps.
    std::uint64_t size_limit = std::uint64_t{10} << 30U;
    /// Sent to a server as a bearer token.
    std::string token;
};

struct BuildOptions {
    /// The folder of sources. `cook` finds one if this is empty.
    std::string root;
    std::string out;
    Target target = Target::desktop;
    /// As `KEY=VALUE`. They win over galley.toml.
    std::vector<std::string> settings;
    /// 0 for every core.
    unsigned jobs = 0;
    /// Bytes that the assets being cooked may be expected to need; 0 for half of what there is.
    std::uint64_t memory_budget = 0;
    /// Whether a warning fails its asset.
    bool strict = false;
    /// Whether links may lead out of the root and the search paths.
    bool follow_links = false;
    /// Whether `BuildResult::assets` is wanted even from a build with nothing to do.
    bool list_assets = true;
    std::optional<CacheOptions> cache;

    // Called from any thread, one call at a time.
    std::function<void(const Diagnostic&)> on_diagnostic = [](const Diagnostic&) {};
    std::function<void(std::size_t done, std::size_t total, std::string_view name)> on_progress =
        [](std::size_t, std::size_t, std::string_view) {};
    /// Another build holds `out`, and this one is about to wait for it.
    std::function<void()> on_wait = [] {};
};

enum class AssetStatus : std::uint8_t { cooked, up_to_date, cached, failed };

/// Part of the work on an asset, in seconds from the start of the build.
struct TimedStep {
    std::string_view name;
    double start = 0;
    double end = 0;
};

struct AssetResult {
    std::string name;
    AssetStatus status = AssetStatus::failed;
    TimedStep time;
    std::vector<TimedStep> steps;
    /// Of the files that it read.
    std::uint64_t source_bytes = 0;
    std::uint64_t cooked_bytes = 0;
    std::vector<Diagnostic> diagnostics;
};

struct BuildTotals {
    std::uint64_t cooked = 0;
    std::uint64_t up_to_date = 0;
    std::uint64_t cached = 0;
    std::uint64_t failed = 0;
    /// Files of other kinds, and those that a rule skips.
    std::uint64_t skipped = 0;
    std::uint64_t removed = 0;
    std::uint64_t source_bytes = 0;
    std::uint64_t cooked_bytes = 0;
};

struct BuildResult {
    BuildTotals totals;
    double seconds = 0;
    /// In order of name.
    std::vector<AssetResult> assets;
};

// Each of these reports an asset's fault in its result, and throws FileError for any other.

/// Brings `options.out` up to date with every source under the root.
BuildResult build(const Registry& registry, const BuildOptions& options);

/// Cooks `file` and what it refers to, with no build records. Unless `depfile` is empty, writes
/// there a Make rule that names what was read.
BuildResult cook(const Registry& registry, const BuildOptions& options, const std::string& file,
                 const std::string& depfile = {});

/// Builds now, and again after each change to the sources, until `on_build` returns false. A fault
/// in galley.toml is a diagnostic here, since the next save may mend it.
void watch(const Registry& registry, const BuildOptions& options,
           const std::function<bool(const BuildResult&)>& on_build);

struct Forecast {
    std::string name;
    /// Why a build would cook or remove the asset. Empty if it is up to date.
    std::vector<std::string> reasons;
};

/// What `build` would do to each asset, in order of name. Writes nothing.
std::vector<Forecast> forecast_build(const Registry& registry, const BuildOptions& options);

}  // namespace galley::pipeline
