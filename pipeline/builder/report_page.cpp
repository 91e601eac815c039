#include <galley/pipeline/report.hpp>

#include <galley/pipeline/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace galley::pipeline {

namespace {

constexpr std::string_view page_start = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>galley build report</title>
<link rel="icon" href="data:,">
<style>
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 68rem; margin: 2rem auto; padding: 0 1rem }
table { width: 100%; border-collapse: collapse; margin-top: .75rem }
th, td { padding: .25rem .6rem; border-bottom: 1px solid #8884; text-align: left }
th { position: sticky; top: 0; background: Canvas }
th button { all: unset; cursor: pointer }
th button:focus-visible { outline: auto }
[aria-sort=descending] button::after { content: " \25be" }
[aria-sort=ascending] button::after { content: " \25b4" }
td:first-child, li { overflow-wrap: anywhere }
:is(th, td):nth-child(n+2) { white-space: nowrap }
:is(th, td):nth-child(n+3) { text-align: right; font-variant-numeric: tabular-nums; width: 8rem }
td[style] { background: linear-gradient(to left, #4a90d955 var(--share), transparent 0) }
ul { max-height: 18rem; overflow: auto; border: 1px solid #8884 }
li { font-family: ui-monospace, monospace; font-size: 13px; white-space: pre-wrap; margin: .3rem 0 }
.error, .failed { color: light-dark(#b3261e, #ff8a80) }
.warning { color: light-dark(#855400, #ffc965) }
input { font: inherit; padding: .25rem .5rem; width: min(20rem, 90%) }
</style>
<h1>galley build report</h1>
)";

constexpr std::string_view table_start = R"(<h2>Assets</h2>
<input type="search" placeholder="Filter by name or status" aria-label="Filter">
<table>
<thead><tr><th><button>Asset</button><th><button>Status</button><th><button>Time</button>
<th><button>Source</button><th aria-sort="descending"><button>Cooked</button></thead>
<tbody>
)";

// Browsers take seconds to lay out a table of 100,000 rows, so the script shows the first of them.
constexpr std::string_view page_end = R"(</tbody>
</table>
<p id="more"></p>
<script>
const body = document.querySelector("tbody"), filter = document.querySelector("input");
const rows = [...body.rows], headings = [...document.querySelectorAll("th")], mostShown = 2000;
function show() {
  const word = filter.value.toLowerCase();
  const found = rows.filter(({cells}) =>
    (cells[0].textContent + " " + cells[1].textContent).toLowerCase().includes(word));
  body.replaceChildren(...found.slice(0, mostShown));
  document.querySelector("#more").textContent = found.length > mostShown
    ? `${found.length - mostShown} more: sort or filter to see them.` : "";
}
headings.forEach((heading, column) => heading.onclick = () => {
  const numeric = column >= 2, order = heading.getAttribute("aria-sort");
  const rising = order ? order == "descending" : !numeric;
  const key = ({cells}) => numeric ? +cells[column].dataset.value : cells[column].textContent;
  rows.sort((a, b) => ((key(a) > key(b)) - (key(a) < key(b))) * (rising ? 1 : -1));
  headings.forEach(other => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", rising ? "ascending" : "descending");
  show();
});
filter.oninput = show;
show();
</script>
</html>
)";

std::string escaped(std::string_view text) {
    std::string html;
    for (const char c : printable(text)) {
        switch (c) {
            case '&': html += "&amp;"; break;
            case '<': html += "&lt;"; break;
            case '>': html += "&gt;"; break;
            default: html += c;
        }
    }
    return html;
}

/// With a bar that compares it to the largest in its column.
std::string number_cell(double value, double largest, std::string_view text) {
    return fmt::format(R"(<td data-value="{}" style="--share:{:.0f}%">{})", value,
                       largest > 0 ? 100 * value / largest : 0, text);
}

std::string diagnostics_list(const BuildResult& result) {
    std::string errors;
    std::string warnings;
    for (const AssetResult& asset : result.assets) {
        for (const Diagnostic& said : asset.diagnostics) {
            const bool is_error = said.severity == Severity::error;
            (is_error ? errors : warnings) +=
                fmt::format("<li class=\"{}\">{}</li>\n", is_error ? "error" : "warning",
                            escaped(to_text(said)));
        }
    }
    if (errors.empty() && warnings.empty()) return "";
    return fmt::format("<h2>Diagnostics</h2>\n<ul>\n{}{}</ul>\n", errors, warnings);
}

}  // namespace

std::string html_report(const BuildResult& result) {
    std::vector<const AssetResult*> by_size;
    by_size.reserve(result.assets.size());
    double longest = 0;
    std::uint64_t largest_source = 0;
    for (const AssetResult& asset : result.assets) {
        by_size.push_back(&asset);
        longest = std::max(longest, asset.time.end - asset.time.start);
        largest_source = std::max(largest_source, asset.source_bytes);
    }
    std::ranges::sort(by_size, [](const AssetResult* a, const AssetResult* b) {
        return std::tie(b->cooked_bytes, a->name) < std::tie(a->cooked_bytes, b->name);
    });

    std::string page = fmt::format("{}<p>{}</p>\n{}{}", page_start, summary_line(result),
                                   diagnostics_list(result), table_start);
    for (const AssetResult* asset : by_size) {
        const double seconds = asset->time.end - asset->time.start;
        page += fmt::format(
            "<tr><td>{0}<td class=\"{1}\">{1}{2}{3}{4}</tr>\n", escaped(asset->name),
            to_text(asset->status),
            number_cell(seconds, longest, fmt::format("{:.1f} ms", seconds * 1000)),
            number_cell(asset->source_bytes, largest_source, size_to_text(asset->source_bytes)),
            number_cell(asset->cooked_bytes, by_size.front()->cooked_bytes,
                        size_to_text(asset->cooked_bytes)));
    }
    return page.append(page_end);
}

}  // namespace galley::pipeline
