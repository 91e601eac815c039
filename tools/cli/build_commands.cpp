// The commands that read sources.
#include "commands.hpp"
#include "terminal.hpp"

#include "builder/files.hpp"
#include "builder/paths.hpp"

#include <galley/format/asset_name.hpp>
#include <galley/pipeline/report.hpp>

#include <fmt/core.h>

#include <cstdlib>
#include <set>

namespace galley::cli {

namespace {

using namespace pipeline;

BuildOptions options_for(const Arguments& arguments, ProgressLine& progress) {
    BuildOptions options = arguments.build;
    options.list_assets = !arguments.reports.empty() || !arguments.trace.empty();
    if (!arguments.cache.location.empty()) {
        options.cache = arguments.cache;
        if (const char* token = std::getenv("GALLEY_CACHE_TOKEN")) options.cache->token = token;
    }
    options.on_diagnostic = [&](const Diagnostic& diagnostic) {
        progress.clear();
        print_line(stderr, to_text(diagnostic));
    };
    options.on_progress = [&](std::size_t done, std::size_t total, std::string_view name) {
        progress.show(done, total, name);
    };
    options.on_wait = [&] { say_waiting(arguments.build.out); };
    return options;
}

int save_reports(const Arguments& arguments, const BuildResult& result) {
    for (const std::string& path : arguments.reports) {
        const bool is_page = builder::extension_of(path).starts_with(".htm");
        builder::save_file(path, is_page ? html_report(result) : json_report(result));
    }
    if (!arguments.trace.empty()) builder::save_file(arguments.trace, chrome_trace(result));
    return result.totals.failed > 0 ? content_fault : 0;
}

/// A source's name stands for its derived forms too.
bool is_form_of(std::string_view name, std::string_view wanted) {
    return std::is_eq(format::compare_names(name.substr(0, wanted.size()), wanted)) &&
           (name.size() == wanted.size() || name[wanted.size()] == '@');
}

}  // namespace

void say_waiting(std::string_view out) {
    print_line(stderr, fmt::format("{}: note: waiting for another galley to finish here", out));
}

int run_build(const Registry& registry, const Arguments& arguments) {
    ProgressLine progress;
    const BuildResult result = build(registry, options_for(arguments, progress));
    progress.clear();
    print_line(stdout, summary_line(result));
    return save_reports(arguments, result);
}

int run_cook(const Registry& registry, const Arguments& arguments) {
    ProgressLine progress;
    return save_reports(arguments, cook(registry, options_for(arguments, progress), arguments.file,
                                        arguments.depfile));
}

int run_watch(const Registry& registry, const Arguments& arguments) {
    ProgressLine progress;
    bool had_faults = true;
    // Old warnings would push the news of each save off the screen.
    std::set<Diagnostic> shown_before;
    std::set<Diagnostic> shown_now;
    BuildOptions options = options_for(arguments, progress);
    options.on_diagnostic = [&, show = options.on_diagnostic](const Diagnostic& diagnostic) {
        if (diagnostic.severity == Severity::warning) shown_now.insert(diagnostic);
        if (!shown_before.contains(diagnostic)) show(diagnostic);
    };
    watch(registry, options, [&](const BuildResult& result) {
        shown_before = std::exchange(shown_now, {});

        progress.clear();
        const BuildTotals& totals = result.totals;
        const bool did_work = totals.cooked + totals.cached + totals.failed + totals.removed > 0;
        if (std::exchange(had_faults, totals.failed > 0) || did_work) {
            print_line(stdout, summary_line(result));
        }
        return true;
    });
    return 0;
}

int run_why(const Registry& registry, const Arguments& arguments) {
    const std::string& wanted = arguments.asset;
    bool said_something = false;
    for (const Forecast& asset : forecast_build(registry, arguments.build)) {
        if (wanted.empty() ? asset.reasons.empty() : !is_form_of(asset.name, wanted)) continue;
        said_something = true;
        if (asset.reasons.empty()) print_line(stdout, asset.name + ": up to date");
        for (const std::string& reason : asset.reasons) {
            print_line(stdout, fmt::format("{}: {}", asset.name, reason));
        }
    }
    if (said_something) return 0;
    if (!wanted.empty()) {
        throw UsageError(arguments.build.root,
                         fmt::format("no asset is named `{}`; a name is a source's path from this "
                                     "folder",
                                     wanted));
    }
    print_line(stdout, "everything is up to date");
    return 0;
}

}  // namespace galley::cli
