#include <galley/pipeline/report.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

namespace galley::pipeline {

namespace {

using Json = nlohmann::ordered_json;

std::string_view to_text(Severity severity) {
    return severity == Severity::error ? "error" : "warning";
}

std::string place_of(const Diagnostic& diagnostic) {
    return diagnostic.line == 0 ? diagnostic.file
                                : fmt::format("{}:{}", diagnostic.file, diagnostic.line);
}

/// An object whose one list has an item on each line. Items are written as they come, since a
/// whole document of 100,000 assets would take many times the memory of its text.
class JsonList {
public:
    explicit JsonList(std::string_view key) : text_(fmt::format("{{\"{}\": [", key)) {}

    void add(const Json& item) {
        text_ += text_.ends_with('[') ? "\n" : ",\n";
        text_ += item.dump(-1, ' ', false, Json::error_handler_t::replace);
    }

    std::string finish() && { return std::move(text_) + "\n]}\n"; }

private:
    std::string text_;
};

Json trace_event(std::string_view name, std::string_view category, const TimedStep& time,
                 std::ptrdiff_t lane) {
    // Whole microseconds, so that rounding cannot push a step out of its asset.
    const auto start = static_cast<std::int64_t>(time.start * 1e6);
    const auto end = static_cast<std::int64_t>(time.end * 1e6);
    return {{"name", name},       {"cat", category}, {"ph", "X"},      {"ts", start},
            {"dur", end - start}, {"pid", 1},        {"tid", lane + 1}};
}

}  // namespace

std::string to_text(const Diagnostic& diagnostic) {
    return fmt::format("{}: {}: {}", place_of(diagnostic), to_text(diagnostic.severity),
                       diagnostic.message);
}

std::string size_to_text(std::uint64_t bytes) {
    if (bytes < 1000) return fmt::format("{} B", bytes);
    constexpr std::array units{"kB", "MB", "GB", "TB"};
    double size = static_cast<double>(bytes) / 1000;
    std::size_t unit = 0;
    for (; size >= 999.95 && unit + 1 < units.size(); ++unit) size /= 1000;
    return fmt::format("{:.1f} {}", size, units[unit]);
}

std::string_view to_text(AssetStatus status) {
    constexpr std::array<std::string_view, 4> names{"cooked", "up-to-date", "cached", "failed"};
    return names.at(static_cast<std::size_t>(status));
}

std::string summary_line(const BuildResult& result) {
    const BuildTotals& totals = result.totals;
    std::string line = fmt::format("{} cooked", totals.cooked);
    const auto add = [&](std::uint64_t count, std::string_view what) {
        if (count > 0) line += fmt::format(", {} {}", count, what);
    };
    add(totals.cached, "from the cache");
    add(totals.up_to_date, "up to date");
    add(totals.failed, "failed");
    add(totals.removed, "removed");
    add(totals.skipped, totals.skipped == 1 ? "other file skipped" : "other files skipped");
    return line + fmt::format(" in {:.3f} s; {} in, {} out", result.seconds,
                              size_to_text(totals.source_bytes), size_to_text(totals.cooked_bytes));
}

std::string json_report(const BuildResult& result) {
    JsonList assets("assets");
    for (const AssetResult& asset : result.assets) {
        Json diagnostics = Json::array();
        for (const Diagnostic& said : asset.diagnostics) {
            diagnostics.push_back({{"severity", to_text(said.severity)},
                                   {"message", place_of(said) + ": " + said.message},
                                   {"file", said.file},
                                   {"line", said.line}});
        }
        assets.add({{"name", asset.name},
                    {"status", to_text(asset.status)},
                    {"seconds", asset.time.end - asset.time.start},
                    {"bytes", asset.cooked_bytes},
                    {"source_bytes", asset.source_bytes},
                    {"diagnostics", std::move(diagnostics)}});
    }
    return std::move(assets).finish();
}

std::string chrome_trace(const BuildResult& result) {
    std::vector<const AssetResult*> by_start;
    by_start.reserve(result.assets.size());
    for (const AssetResult& asset : result.assets) by_start.push_back(&asset);
    std::ranges::sort(by_start, {}, [](const AssetResult* asset) { return asset->time.start; });

    JsonList events("traceEvents");
    events.add(trace_event("build", "build", {.end = result.seconds}, -1));
    std::vector<double> lane_ends;
    for (const AssetResult* asset : by_start) {
        auto free =
            std::ranges::find_if(lane_ends, [&](double end) { return end <= asset->time.start; });
        if (free == lane_ends.end()) free = lane_ends.emplace(free);
        *free = asset->time.end;
        const std::ptrdiff_t lane = free - lane_ends.begin();
        events.add(trace_event(asset->name, to_text(asset->status), asset->time, lane));
        for (const TimedStep& step : asset->steps) {
            events.add(trace_event(step.name, "step", step, lane));
        }
    }
    return std::move(events).finish();
}

}  // namespace galley::pipeline
