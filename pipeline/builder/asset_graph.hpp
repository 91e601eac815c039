#pragma once

#include "builder/cooker.hpp"
#include "builder/project.hpp"
#include "builder/record_store.hpp"
#include "builder/scheduler.hpp"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace galley::pipeline::builder {

struct Asset {
    Recipe recipe;
    /// For embedded bytes: an asset that holds them, and the bytes if it has just been cooked.
    Asset* owner = nullptr;
    std::shared_ptr<const Bytes> embedded;
    /// The bytes that this asset holds for others, if they had to be taken out again.
    std::once_flag extracted;
    EmbeddedFiles held;
    /// Why the name cannot be used, if it cannot. Final only once the whole graph is visited.
    std::string name_fault;

    AssetResult result;
    /// Encoded.
    std::string record;
    Digest output_digest;
    Stamp output_stamp;
};

/// Finds the assets of a build, from its sources and then from what each asset asks for, and visits
/// each once, in parallel.
class AssetGraph {
public:
    /// What a visit found that the asset needs.
    struct Needs {
        std::vector<Request> requests;
        EmbeddedFiles embedded;
    };
    using Visit = std::function<Needs(Asset&)>;

    /// `earlier` records, if any, tell how much each asset reads.
    AssetGraph(Project& project, std::uint64_t memory_budget, const RecordStore* earlier,
               Visit visit)
        : project_(project),
          earlier_(earlier),
          scheduler_(memory_budget),
          visit_(std::move(visit)) {}

    void visit_all_sources();
    void visit_from(std::vector<Recipe> recipes);

    /// How many assets are known so far. Safe to call from a visit.
    [[nodiscard]] std::size_t size();

    // These are for after the visits.
    /// In order of name.
    [[nodiscard]] std::span<Asset* const> assets() const { return sorted_; }
    [[nodiscard]] Asset* find(std::string_view name) const;
    [[nodiscard]] std::uint64_t skipped() const { return skipped_; }
    /// Folders that could not be listed, and links that were not followed.
    [[nodiscard]] std::span<const Diagnostic> scan_faults() const { return scan_faults_; }

private:
    void add(Recipe recipe, Asset* owner = nullptr, std::shared_ptr<const Bytes> embedded = {});
    void visit(Asset& asset);
    void sort_and_check_names();
    [[nodiscard]] std::vector<std::optional<Recipe>> scan();
    [[nodiscard]] bool waits_for_requests(const Recipe& recipe) const;
    [[nodiscard]] std::uint64_t expected_memory(const Recipe& recipe, const Bytes* embedded) const;

    Project& project_;
    const RecordStore* earlier_;
    Scheduler scheduler_;
    Visit visit_;
    std::mutex mutex_;
    std::deque<Asset> assets_;
    std::unordered_map<std::string_view, Asset*> by_name_;
    std::unordered_set<std::string> requested_sources_;
    std::vector<Asset*> sorted_;
    std::uint64_t skipped_ = 0;
    std::vector<Diagnostic> scan_faults_;
};

}  // namespace galley::pipeline::builder
