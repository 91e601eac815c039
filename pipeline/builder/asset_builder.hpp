#pragma once

#include "builder/asset_graph.hpp"
#include "builder/cooker.hpp"
#include "builder/output_folder.hpp"
#include "builder/project.hpp"
#include "builder/record_store.hpp"

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace galley::pipeline::builder {

class Cache;

/// Gives each asset of a graph its output by the cheapest means: the one that is there, the
/// cache's, or a newly cooked one.
class AssetBuilder {
public:
    /// `records` and `cache` may be null.
    AssetBuilder(Project& project, const BuildOptions& options, const Stopwatch& clock,
                 OutputFolder& outputs, RecordStore* records, Cache* cache);

    [[nodiscard]] AssetGraph& graph() { return graph_; }

    /// After the visits: fails the assets whose names are at fault, and sums up.
    BuildResult finish();

    /// Passes a diagnostic on to the options' listener. Safe to call from any thread.
    void tell(const Diagnostic& diagnostic);
    /// All that were passed on.
    [[nodiscard]] const std::vector<Diagnostic>& told() const { return told_; }

private:
    AssetGraph::Needs visit(Asset& asset);
    /// Leaves the status `failed` unless there is an output.
    Cooked provide(Asset& asset);
    std::optional<Record> current_record(Asset& asset);
    std::shared_ptr<const Bytes> embedded_bytes(Asset& asset);
    [[nodiscard]] bool is_too_strict_for(const Record& record) const;
    void add_diagnostic(Asset& asset, Diagnostic diagnostic);
    void fail(Asset& asset);

    Project& project_;
    const BuildOptions& options_;
    const Stopwatch& clock_;
    OutputFolder& outputs_;
    RecordStore* records_;
    Cache* cache_;
    Cooker cooker_;
    AssetGraph graph_;
    std::mutex listener_mutex_;
    std::size_t done_ = 0;
    std::vector<Diagnostic> told_;
};

}  // namespace galley::pipeline::builder
