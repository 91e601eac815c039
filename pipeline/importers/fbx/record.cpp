#include "importers/fbx/record.hpp"

#include <galley/pipeline/content_error.hpp>
#include <galley/pipeline/text.hpp>

#include <fmt/core.h>

#include <utility>

namespace galley::pipeline::fbx {

namespace {

constexpr std::size_t deepest_record = 64;

constexpr std::array<std::pair<std::string_view, char>, 3> text_escapes{
    {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}}};

}  // namespace

void Source::fail(const char* where, const std::string& cause) const {
    if (encoding != Encoding::text) {
        throw ContentError(fmt::format("{} (at byte {})", cause, where - bytes.data()));
    }
    const auto line = static_cast<std::uint32_t>(
        std::ranges::count(bytes.substr(0, where - bytes.data()), '\n') + 1);
    throw ContentError({.line = line}, cause);
}

const Record* Record::find(std::string_view wanted) const noexcept {
    const Record* child = first_child;
    while (child != nullptr && child->name != wanted) child = child->next_sibling;
    return child;
}

std::vector<const Record*> Record::children(std::string_view wanted) const {
    std::vector<const Record*> found;
    for (const Record* child = first_child; child != nullptr; child = child->next_sibling) {
        if (wanted.empty() || child->name == wanted) found.push_back(child);
    }
    return found;
}

std::string_view Record::text_of(std::string_view child) const {
    const Record* found = find(child);
    return found != nullptr ? found->values().text() : std::string_view{};
}

double Record::number_of(std::string_view child, double fallback) const {
    const Record* found = find(child);
    const std::optional<Value> value = found != nullptr ? found->values().next() : std::nullopt;
    return value && value->is_number() ? value->real : fallback;
}

std::string Record::decode(std::string_view text) const {
    if (source->encoding != Encoding::text) return to_utf8(text);
    std::string plain;
    plain.reserve(text.size());
    while (!text.empty()) {
        const auto* escape = std::ranges::find_if(
            text_escapes, [&](const auto& known) { return text.starts_with(known.first); });
        const bool escaped = escape != text_escapes.end();
        plain += escaped ? escape->second : text.front();
        text.remove_prefix(escaped ? escape->first.size() : 1);
    }
    return to_utf8(plain);
}

void Record::fail(const std::string& cause) const {
    source->fail(name, fmt::format("`{}` {}", to_utf8(name.substr(0, 80)), cause));
}

RecordTree::RecordTree(const Source& source) {
    records_.push_back({.name = source.bytes.substr(0, 0), .source = &source});
    open_.push_back({.parent = &records_.front()});
}

Record& RecordTree::add(std::string_view name) {
    Record& record = records_.emplace_back(Record{.name = name, .source = root().source});
    Level& level = open_.back();
    (level.last_child != nullptr ? level.last_child->next_sibling : level.parent->first_child) =
        &record;
    level.last_child = &record;
    return record;
}

void RecordTree::open() {
    if (depth() == deepest_record) {
        records_.back().fail(fmt::format("is nested more than {} deep", deepest_record));
    }
    open_.push_back({.parent = &records_.back()});
}

}  // namespace galley::pipeline::fbx
