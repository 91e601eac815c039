#include "builder/staleness.hpp"

#include "builder/archive.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace galley::pipeline::builder {

namespace {

std::string describe_lookup(const Observation& now) {
    const auto found = Decoder(now.answer).next<Lookup>();
    if (!found.error.empty()) return found.error;
    if (found.name.empty()) return fmt::format("`{}` is no longer found", now.subject);
    return fmt::format("`{}` now leads to `{}`", now.subject, found.name);
}

std::string describe_change(const Observation& before, const Observation& now) {
    const auto changed = [&](std::string_view what) {
        return fmt::format("{} changed from ({}) to ({})", what, before.answer, now.answer);
    };
    switch (now.probe) {
        case Probe::target: return changed("the target");
        case Probe::libraries: return "the version of galley or of a library changed";
        case Probe::route: return changed("the importer and processor");
        case Probe::importer: return changed(fmt::format("the importer `{}`", now.subject));
        case Probe::processor: return changed(fmt::format("the processor `{}`", now.subject));
        case Probe::setting: return changed(fmt::format("the setting `{}`", now.subject));
        case Probe::writer: return "the version of its writer changed";
        case Probe::lookup: return describe_lookup(now);
        case Probe::file:
            return fmt::format("`{}` {}", now.subject,
                               now.answer.empty() ? "can no longer be read" : "changed");
        case Probe::question:
            return fmt::format("`{}` gives another answer to `{}`", now.subject, now.detail);
    }
    throw DamagedData();
}

}  // namespace

std::vector<std::string> find_changes(Project& project, const Recipe& recipe, Record& record,
                                      std::size_t most) {
    std::vector<std::string> reasons;
    try {
        for (Observation& before : record.observations) {
            Observation now = project.observe(before, recipe);
            if (now.answer == before.answer) {
                before.basis = std::move(now.basis);
                continue;
            }
            reasons.push_back(describe_change(before, now));
            if (reasons.size() == most) return reasons;
        }
    } catch (const DamagedData&) {
        return {"its record is damaged"};
    }
    for (const Request& request : record.requests) {
        const std::string name = project.recipe_for(request).name;
        if (name == request.name) continue;
        reasons.push_back(fmt::format("it now needs `{}` in place of `{}`", name, request.name));
        if (reasons.size() == most) break;
    }
    return reasons;
}

}  // namespace galley::pipeline::builder
