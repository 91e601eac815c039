#include "importers/obj/obj_chunk.hpp"

#include <galley/pipeline/limits.hpp>
#include <galley/pipeline/text.hpp>

#include "importers/obj/line_scanner.hpp"

#include <algorithm>
#include <cmath>

namespace galley::pipeline::obj {

namespace {

/// Statements that say nothing about the shape of polygons.
constexpr std::array<std::string_view, 22> ignored_keywords = {
    "vp",       "cstype", "deg",    "bmat",  "step",       "parm",     "trim", "hole",
    "scrv",     "sp",     "end",    "con",   "mg",         "bevel",    "lod",  "c_interp",
    "d_interp", "usemap", "maplib", "ctech", "shadow_obj", "trace_obj"};

class ChunkParser {
public:
    ChunkParser(Chunk& chunk, std::string_view text) : chunk_(chunk), text_(text) {}

    void run() {
        for (; !text_.at_end(); text_.next_line()) {
            const std::string_view keyword = text_.word();
            if (!keyword.empty()) read_statement(keyword);
        }
        chunk_.lines = text_.line() - 1;
    }

private:
    void read_statement(std::string_view keyword) {
        if (keyword[0] == '\xef') keyword = as_text(std::as_bytes(std::span(keyword)));
        if (keyword == "f") {
            read_face();
        } else if (keyword == "v") {
            read_position();
        } else if (keyword == "vt") {
            read_uv();
        } else if (keyword == "vn") {
            chunk_.normals.push_back(glm::vec3{attribute(), attribute(), attribute()});
        } else {
            read_other(keyword);
        }
    }

    void read_position() {
        const glm::vec3 position{text_.number(), text_.number(), text_.number()};
        if (!std::isfinite(position.x) || !std::isfinite(position.y) ||
            !std::isfinite(position.z)) {
            text_.fail("the position is not finite");
        }
        if (text_.more()) read_color();
        chunk_.positions.push_back(position);
    }

    void read_color() {
        glm::vec4 color{1};
        int count = 0;
        for (; count < 4 && text_.more(); ++count) color[count] = text_.number();
        if (count == 1) return;  // A weight, which only free-form curves use.
        if (count == 2 || text_.more()) {
            text_.fail("a vertex has 3 or 4 numbers, or 6 or 7 with a colour");
        }
        if (count == 3) color.a = not_given;
        // A scanner's colour for a point that no camera saw.
        if (!std::isfinite(color.r + color.g + color.b + color.a)) color = glm::vec4(not_given);
        chunk_.colors.resize(chunk_.positions.size(), glm::vec4(not_given));
        chunk_.colors.push_back(color);
    }

    void read_uv() {
        const float u = attribute();
        const float v = text_.more() ? attribute() : 0;
        if (text_.more()) attribute();
        chunk_.uvs.emplace_back(u, 1 - v);
    }

    /// Exporters write NaN, in their C library's spelling, for a degenerate face's normal or UV.
    float attribute() {
        if (!text_.more()) text_.fail("a number is missing");
        if (const auto value = text_.try_number()) return std::isfinite(*value) ? *value : 0;
        LineScanner before = text_;
        if (!text_.word().contains(".#")) before.fail_at_number();
        return 0;
    }

    template <List list>
    std::uint32_t read_index(std::uint64_t& highest) {
        if (text_.skip('-')) return read_relative_index(list);
        const std::uint64_t index = text_.digits();
        highest = std::max(highest, index);
        return index == 0 ? no_element : static_cast<std::uint32_t>(index - 1);
    }

    std::uint32_t read_relative_index(List list) {
        const std::uint64_t back = text_.digits();
        if (back == 0 || back > limits::vertices) text_.fail("an index is out of range");
        const auto offset =
            static_cast<std::int64_t>(chunk_.sizes()[list]) - static_cast<std::int64_t>(back);
        if (-offset > chunk_.needed_before[list].elements) {
            chunk_.needed_before[list] = {-offset, text_.line()};
        }
        chunk_.has_relative_indices = true;
        return static_cast<std::uint32_t>(chunk_start + offset);
    }

    void read_face() {
        std::array<std::uint64_t, list_count> highest{};
        std::uint32_t size = 0;
        for (; text_.more(); ++size) {
            const std::uint32_t position = read_index<position_list>(highest[position_list]);
            std::uint32_t uv = no_element;
            std::uint32_t normal = no_element;
            if (text_.skip('/')) {
                uv = read_index<uv_list>(highest[uv_list]);
                if (text_.skip('/')) normal = read_index<normal_list>(highest[normal_list]);
            }
            if (position == no_element || (!text_.at_word_end() && text_.more())) {
                text_.fail(
                    "a face's corner is `v`, `v/vt`, `v//vn` or `v/vt/vn`, each an index "
                    "from 1");
            }
            chunk_.corners[position_list].push_back(position);
            chunk_.corners[uv_list].push_back(uv);
            chunk_.corners[normal_list].push_back(normal);
        }
        if (size == 0) text_.fail("a face has no corners");
        if (size < 3) {
            drop_short_face(size);
        } else {
            chunk_.face_sizes.push_back(size);
        }
        for (std::size_t list = 0; list < list_count; ++list) {
            if (highest[list] > limits::vertices) text_.fail("an index is out of range");
            const auto elements = static_cast<std::int64_t>(highest[list]);
            if (elements > chunk_.needed[list].elements) {
                chunk_.needed[list] = {elements, text_.line()};
            }
        }
    }

    /// Some exporters write a loose edge as a face.
    void drop_short_face(std::uint32_t size) {
        for (auto& indices : chunk_.corners) indices.resize(indices.size() - size);
        chunk_.last_short_face = text_.line();
        omit_point_or_line();
    }

    void omit_point_or_line() {
        omit(chunk_.omissions[0], [] { return "points and lines are skipped"; });
    }

    void read_other(std::string_view keyword) {
        using enum Statement::Kind;
        if (keyword.empty() || keyword[0] == '#' || keyword == "\x1a") return;
        if (keyword == "o") return add(object);
        if (keyword == "g") return add(group);
        if (keyword == "s") return add(smoothing);
        if (keyword == "usemtl") return add(material);
        if (keyword == "mtllib") return add(library);
        if (keyword == "surf") text_.fail("free-form surfaces are not supported; export polygons");
        if (keyword.contains('\0')) text_.fail("the line is not text");

        if (keyword == "p" || keyword == "l" || keyword == "curv" || keyword == "curv2") {
            omit_point_or_line();
        } else if (!std::ranges::contains(ignored_keywords, keyword)) {
            refuse_if_garbled(keyword);
            omit(chunk_.omissions[1],
                 [&] { return "the unknown statement `" + excerpt(keyword) + "` is skipped"; });
        }
        while (!text_.word().empty()) {
        }
    }

    /// Skipping a vertex would shift every index after it.
    void refuse_if_garbled(std::string_view keyword) const {
        const std::string letters =
            ascii_lower(keyword.substr(0, keyword.find_first_of("0123456789+-.,;\xa0\xc2")));
        if (letters == "v" || letters == "vt" || letters == "vn" || letters == "f") {
            text_.fail("`" + excerpt(keyword) + "` should be `" + letters + "` and a plain space");
        }
    }

    void omit(Omission& omission, const auto& message) const {
        if (omission.line == 0) omission = {message(), text_.line()};
    }

    void add(Statement::Kind kind) {
        const std::uint32_t line = text_.line();
        chunk_.statements.push_back({kind, text_.name(), line, chunk_.face_sizes.size(),
                                     chunk_.corners[position_list].size()});
    }

    Chunk& chunk_;
    LineScanner text_;
};

Indexing indexing_of(const Chunk& chunk, List list) {
    const auto& indices = chunk.corners[list];
    if (std::ranges::all_of(indices, [](std::uint32_t index) { return index == no_element; })) {
        return Indexing::absent;
    }
    return !chunk.has_relative_indices && indices == chunk.corners[position_list]
               ? Indexing::as_positions
               : Indexing::listed;
}

}  // namespace

void Chunk::parse(std::string_view text) {
    positions.clear();
    colors.clear();
    uvs.clear();
    normals.clear();
    face_sizes.clear();
    for (auto& indices : corners) indices.clear();
    has_relative_indices = false;
    needed = needed_before = {};
    statements.clear();
    omissions = {};
    last_short_face = 0;

    try {
        ChunkParser(*this, text).run();
    } catch (const ContentError& fault) {
        error = fault;
    }
    if (!colors.empty()) colors.resize(positions.size(), glm::vec4(not_given));
    indexing = {Indexing::listed, indexing_of(*this, uv_list), indexing_of(*this, normal_list)};
}

}  // namespace galley::pipeline::obj
