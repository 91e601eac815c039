#include "builder/asset_builder.hpp"

#include "builder/archive.hpp"
#include "builder/cache.hpp"
#include "builder/staleness.hpp"

#include <fmt/core.h>

namespace galley::pipeline::builder {

namespace {

/// The asset whose source is the file that holds this one.
const Asset& outermost(const Asset& asset) {
    const Asset* holder = &asset;
    while (holder->recipe.embedded) holder = holder->owner;
    return *holder;
}

}  // namespace

AssetBuilder::AssetBuilder(Project& project, const BuildOptions& options, const Stopwatch& clock,
                           OutputFolder& outputs, RecordStore* records, Cache* cache)
    : project_(project),
      options_(options),
      clock_(clock),
      outputs_(outputs),
      records_(records),
      cache_(cache),
      cooker_(project, clock),
      graph_(project, options.memory_budget, records,
             [this](Asset& asset) { return visit(asset); }) {}

void AssetBuilder::tell(const Diagnostic& diagnostic) {
    const std::scoped_lock lock(listener_mutex_);
    told_.push_back(diagnostic);
    options_.on_diagnostic(diagnostic);
}

void AssetBuilder::add_diagnostic(Asset& asset, Diagnostic diagnostic) {
    const std::string& source = outermost(asset).recipe.source;
    if (diagnostic.file.empty() || diagnostic.file == asset.recipe.source) diagnostic.file = source;
    if (asset.recipe.embedded) {
        diagnostic.message += fmt::format(" (in its embedded `{}`)", asset.recipe.name);
    } else if (diagnostic.file != asset.recipe.name) {
        diagnostic.message += fmt::format(" (for `{}`)", asset.recipe.name);
    }
    diagnostic.file = project_.tree().path_of(diagnostic.file);
    tell(diagnostic);
    asset.result.diagnostics.push_back(std::move(diagnostic));
}

void AssetBuilder::fail(Asset& asset) {
    asset.result.status = AssetStatus::failed;
    asset.result.cooked_bytes = 0;
    try {
        outputs_.remove(asset.recipe.name);
    } catch (const FileError& error) {
        add_diagnostic(asset, {Severity::error, "", 0, error.place() + ": " + error.what()});
    }
}

bool AssetBuilder::is_too_strict_for(const Record& record) const {
    return options_.strict && !record.warnings.empty();
}

std::optional<Record> AssetBuilder::current_record(Asset& asset) {
    std::optional<Record> record =
        records_ != nullptr ? records_->find(asset.recipe.name) : std::nullopt;
    if (!record || !find_changes(project_, asset.recipe, *record, 1).empty()) return std::nullopt;
    const std::optional<Stamp> stamp = outputs_.check(record->name, record->output);
    if (!stamp) return std::nullopt;
    asset.output_stamp = *stamp;
    return record;
}

std::shared_ptr<const Bytes> AssetBuilder::embedded_bytes(Asset& asset) {
    if (!asset.recipe.embedded || asset.embedded) return asset.embedded;
    // The owner was up to date or cached, so it is read again, though not written.
    Asset& owner = *asset.owner;
    std::call_once(owner.extracted, [&] {
        owner.held = cooker_.cook(owner.recipe, embedded_bytes(owner)).embedded;
    });
    const auto found = owner.held.find(*asset.recipe.embedded);
    if (found != owner.held.end()) return found->second;
    throw FileError(owner.recipe.name, "the file changed during the build; build again");
}

Cooked AssetBuilder::provide(Asset& asset) {
    if (std::optional<Record> record = current_record(asset)) {
        asset.result.status = AssetStatus::up_to_date;
        asset.record = encode(*record);
        return {.record = std::move(*record)};
    }
    std::optional<Cooked> cached = cache_ != nullptr ? cache_->fetch(asset.recipe) : std::nullopt;
    const AssetStatus status = cached ? AssetStatus::cached : AssetStatus::cooked;
    Cooked cooked = cached ? std::move(*cached) : cooker_.cook(asset.recipe, embedded_bytes(asset));
    if (cooked.error || is_too_strict_for(cooked.record)) return cooked;

    const double start = clock_.seconds();
    asset.record = encode(cooked.record);
    if (records_ != nullptr) records_->add(asset.record);
    asset.output_stamp = outputs_.write(asset.recipe.name, cooked.file);
    asset.result.status = status;
    if (cache_ != nullptr && status == AssetStatus::cooked) cache_->store(asset.recipe, cooked);
    cooked.steps.push_back({"write", start, clock_.seconds()});
    return cooked;
}

AssetGraph::Needs AssetBuilder::visit(Asset& asset) {
    AssetResult& result = asset.result;
    result.name = asset.recipe.name;
    result.time.start = clock_.seconds();
    Cooked cooked;
    try {
        cooked = provide(asset);
    } catch (const FileError& error) {
        cooked.error = {Severity::error, "", 0, error.place() + ": " + error.what()};
    }
    asset.embedded.reset();

    Record& record = cooked.record;
    const bool failed = cooked.error || is_too_strict_for(record);
    for (Diagnostic& warning : record.warnings) {
        warning.severity = options_.strict ? Severity::error : Severity::warning;
        add_diagnostic(asset, warning);
    }
    if (cooked.error) add_diagnostic(asset, *cooked.error);
    asset.output_digest = record.output;
    result.source_bytes = record.source_bytes;
    result.cooked_bytes = record.cooked_bytes;
    result.steps = std::move(cooked.steps);
    if (failed) fail(asset);
    result.time.end = clock_.seconds();

    const std::size_t total = graph_.size();
    const std::scoped_lock lock(listener_mutex_);
    options_.on_progress(++done_, total, result.name);
    if (failed) return {};
    return {std::move(record.requests), std::move(cooked.embedded)};
}

BuildResult AssetBuilder::finish() {
    BuildResult result;
    BuildTotals& totals = result.totals;
    totals.skipped = graph_.skipped();
    for (Diagnostic fault : graph_.scan_faults()) {
        if (options_.strict) fault.severity = Severity::error;
        tell(fault);
        if (fault.severity == Severity::error) ++totals.failed;
    }
    for (Asset* asset : graph_.assets()) {
        if (!asset->name_fault.empty()) {
            add_diagnostic(*asset, {Severity::error, "", 0, asset->name_fault});
            fail(*asset);
        }
        switch (asset->result.status) {
            case AssetStatus::cooked: ++totals.cooked; break;
            case AssetStatus::up_to_date: ++totals.up_to_date; break;
            case AssetStatus::cached: ++totals.cached; break;
            case AssetStatus::failed: ++totals.failed; break;
        }
        totals.source_bytes += asset->result.source_bytes;
        totals.cooked_bytes += asset->result.cooked_bytes;
        if (options_.list_assets) result.assets.push_back(asset->result);
    }
    return result;
}

}  // namespace galley::pipeline::builder
