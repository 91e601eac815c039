#include "importers/assimp/stated_counts.hpp"

#include <galley/pipeline/content_error.hpp>
#include <galley/pipeline/limits.hpp>
#include <galley/pipeline/text.hpp>

#include "importers/assimp/worker/words.hpp"

#include <fmt/core.h>

#include <array>

namespace galley::pipeline::assimp {

namespace {

void check_count(std::uint64_t count, std::uint64_t limit, std::string_view what) {
    if (count > limit) {
        throw ContentError(
            fmt::format("the file has {} {}, past the limit of {}", count, what, limit));
    }
}

void check_stl(std::string_view start, std::uint64_t file_size) {
    constexpr std::size_t title = 80;
    constexpr std::size_t facet = 50;
    start.remove_prefix(title);
    const std::uint64_t facets = take_binary(start, 4).value_or(0);
    // Text in that place makes a count that the file is too short for.
    if (facets <= file_size / facet) check_count(facets, limits::triangles, "triangles");
}

void check_ply(std::string_view start) {
    while (!start.empty()) {
        std::string_view line = take_line(start);
        const std::string_view keyword = take_word(line);
        if (keyword == "end_header") return;
        if (keyword != "element") continue;
        const std::string_view name = take_word(line);
        const std::uint64_t count = take_count(line).value_or(0);
        if (name == "vertex") check_count(count, limits::vertices, "vertices");
        if (name == "face") check_count(count, limits::triangles, "faces");
    }
}

}  // namespace

void check_stated_counts(const SourceFile& source) {
    // Too small to be past a limit, or to be slow to take in.
    if (source.size() < limits::triangles) return;
    std::array<std::byte, 16384> start{};
    source.read(0, start);
    const std::string name = ascii_lower(source.name());
    if (name.ends_with(".stl")) check_stl(as_text(start), source.size());
    if (name.ends_with(".ply")) check_ply(as_text(start));
}

}  // namespace galley::pipeline::assimp
