#include "importers/obj/obj_file.hpp"

#include <galley/pipeline/limits.hpp>
#include <galley/pipeline/parallel.hpp>

#include "importers/common/vertex_color.hpp"
#include "importers/obj/line_scanner.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace galley::pipeline::obj {

namespace {

constexpr std::size_t window_bytes = std::size_t{256} << 10U;
constexpr std::size_t windows_per_wave = 32;
constexpr std::size_t longest_statement = std::size_t{256} << 20U;
constexpr std::array<std::string_view, list_count> list_keywords = {"v", "vt", "vn"};

/// Whether a statement surely begins at `at`, whatever lies outside `text`.
bool begins_statement(std::string_view text, std::size_t at) {
    if (!is_line_end(text[at - 1])) return false;
    if (text[at - 1] == '\r' && (at == text.size() || text[at] == '\n')) return false;
    std::size_t line_end = at - 1;
    if (text[line_end] == '\n' && line_end > 0 && text[line_end - 1] == '\r') --line_end;
    while (line_end > 0 && is_blank(text[line_end - 1])) --line_end;
    return line_end > 0 && text[line_end - 1] != '\\';
}

/// A fixed range of the file. Its ends cut through statements, which are parsed as seams.
struct Window {
    /// Up to the first statement that begins here, or all if none does.
    std::string head;
    bool has_statement = false;
    Chunk body;
    std::string tail;
    /// The statement that `head` ends.
    Chunk seam;

    void read(const SourceFile& source, std::uint64_t offset) {
        const std::size_t size = std::min<std::uint64_t>(window_bytes, source.size() - offset);
        const bool is_last = offset + size == source.size();
        Array<char> buffer(size + (is_last ? closing_line_ends.size() : 0));
        source.read(offset, std::as_writable_bytes(std::span(buffer).first(size)));
        if (is_last) std::ranges::copy(closing_line_ends, buffer.data() + size);
        const std::string_view text(buffer.data(), buffer.size());
        if (offset == 0) refuse_utf16(text, source.name());

        std::size_t end = text.size();
        while (!is_last && end > 0 && !begins_statement(text, end)) --end;
        has_statement = end > 0;
        std::size_t begin = offset == 0 ? 0 : 1;
        while (begin > 0 && begin < end && !begins_statement(text, begin)) ++begin;

        head = has_statement ? text.substr(0, begin) : text;
        tail = has_statement ? text.substr(end) : "";
        if (has_statement) body.parse(text.substr(begin, end - begin));
    }
};

/// Where a chunk's contents go in the file's.
struct Placement {
    const Chunk* chunk = nullptr;
    std::array<std::size_t, list_count> elements{};
    std::size_t faces = 0;
    std::size_t corners = 0;
};

class FileReader {
public:
    FileReader(const SourceFile& source, BuildContext& context)
        : source_(source), context_(context) {}

    ObjFile read() {
        const std::size_t total = range_count(source_.size(), window_bytes);
        std::vector<Window> windows(std::min(total, windows_per_wave));
        for (std::size_t first = 0; first < total; first += windows.size()) {
            const auto wave = std::span(windows).first(std::min(windows.size(), total - first));
            parallel_for(wave.size(), [&](std::size_t i) {
                wave[i].read(source_, std::uint64_t{first + i} * window_bytes);
            });
            for (Window& window : wave) place(window);
            make_room(range_count(total - first - wave.size(), windows.size()));
            parallel_for(placements_.size(), [&](std::size_t i) { copy(placements_[i]); });
            placements_.clear();
        }
        // A last line with no line end of its own is closed by the first of those added.
        if (last_short_face_ + closing_line_ends.size() == lines_ + 1) {
            throw ContentError({.line = last_short_face_},
                               "the file is cut short: its last face has under three corners");
        }
        check_indices();
        convert_colors();
        for (const Omission& omission : omissions_) {
            if (omission.line != 0) context_.warn({.line = omission.line}, omission.message);
        }
        if (file_.face_sizes.empty() && omissions_[0].line == 0) {
            throw ContentError("the file has no faces");
        }
        return std::move(file_);
    }

private:
    void place(Window& window) {
        open_statement_ += window.head;
        if (open_statement_.size() > longest_statement) {
            throw ContentError({.line = lines_ + 1}, "the line is longer than 256 MiB");
        }
        if (!window.has_statement) return;
        if (!open_statement_.empty()) {
            window.seam.parse(open_statement_);
            place(window.seam);
        }
        place(window.body);
        open_statement_ = window.tail;
    }

    void place(Chunk& chunk) {
        if (chunk.error) {
            throw ContentError({.line = lines_ + chunk.error->identity().line},
                               chunk.error->what());
        }
        placements_.push_back(end_);
        placements_.back().chunk = &chunk;
        for (Statement& statement : chunk.statements) {
            statement.line += lines_;
            statement.faces += end_.faces;
            statement.corners += end_.corners;
            file_.statements.push_back(std::move(statement));
        }
        for (std::size_t i = 0; i < omissions_.size(); ++i) {
            if (omissions_[i].line != 0 || chunk.omissions[i].line == 0) continue;
            omissions_[i] = {chunk.omissions[i].message, lines_ + chunk.omissions[i].line};
        }
        for (const List list : {position_list, uv_list, normal_list}) place(chunk, list);
        has_colors_ = has_colors_ || !chunk.colors.empty();
        end_.faces += chunk.face_sizes.size();
        end_.corners += chunk.corners[position_list].size();
        if (chunk.last_short_face != 0) last_short_face_ = lines_ + chunk.last_short_face;
        lines_ += chunk.lines;
        if (end_.corners - 2 * end_.faces > limits::triangles ||
            std::ranges::max(end_.elements) > limits::vertices) {
            throw ContentError(
                fmt::format("the file is past the limit of {} triangles or {} vertices",
                            limits::triangles, limits::vertices));
        }
    }

    void place(const Chunk& chunk, List list) {
        const Reach& before = chunk.needed_before[list];
        if (before.elements > static_cast<std::int64_t>(end_.elements[list])) {
            throw ContentError({.line = lines_ + before.line},
                               fmt::format("a negative index reaches back past the first `{}`",
                                           list_keywords[list]));
        }
        if (chunk.needed[list].elements > needed_[list].elements) {
            needed_[list] = {chunk.needed[list].elements, lines_ + chunk.needed[list].line};
        }
        end_.elements[list] += chunk.sizes()[list];

        Indexing& indexing = file_.indexing[list];
        if (chunk.face_sizes.empty() || indexing == chunk.indexing[list]) return;
        if (end_.faces == 0) {
            indexing = chunk.indexing[list];
            return;
        }
        // The corners of earlier waves had no list of their own.
        if (indexing == Indexing::as_positions) {
            file_.corners[list] = file_.corners[position_list];
        } else if (indexing == Indexing::absent) {
            file_.corners[list].assign(file_.corners[position_list].size(), no_element);
        }
        indexing = Indexing::listed;
    }

    void make_room(std::size_t waves_left) {
        // Memory that is never touched costs nothing, so a generous guess saves copying.
        const auto grow = [&](auto& array, std::size_t size) {
            if (size > array.capacity()) {
                const std::size_t guess = size + (size - array.size()) * waves_left;
                array.reserve(waves_left == 0 ? size : std::clamp(guess, 2 * size, 16 * size));
            }
            array.resize(size);
        };
        if (has_colors_) {
            file_.colors.resize(file_.positions.size(), glm::vec4(not_given));
            grow(file_.colors, end_.elements[position_list]);
        }
        grow(file_.positions, end_.elements[position_list]);
        grow(file_.uvs, end_.elements[uv_list]);
        grow(file_.normals, end_.elements[normal_list]);
        grow(file_.face_sizes, end_.faces);
        for (std::size_t list = 0; list < list_count; ++list) {
            if (file_.indexing[list] == Indexing::listed) grow(file_.corners[list], end_.corners);
        }
    }

    void copy(const Placement& place) {
        const Chunk& chunk = *place.chunk;
        std::copy(chunk.positions.begin(), chunk.positions.end(),
                  file_.positions.data() + place.elements[position_list]);
        std::copy(chunk.uvs.begin(), chunk.uvs.end(), file_.uvs.data() + place.elements[uv_list]);
        std::copy(chunk.normals.begin(), chunk.normals.end(),
                  file_.normals.data() + place.elements[normal_list]);
        std::copy(chunk.face_sizes.begin(), chunk.face_sizes.end(),
                  file_.face_sizes.data() + place.faces);
        if (has_colors_) {
            glm::vec4* colors = file_.colors.data() + place.elements[position_list];
            std::fill_n(colors, chunk.positions.size(), glm::vec4(not_given));
            std::copy(chunk.colors.begin(), chunk.colors.end(), colors);
        }
        for (std::size_t list = 0; list < list_count; ++list) {
            if (file_.indexing[list] != Indexing::listed) continue;
            const auto shift = static_cast<std::uint32_t>(place.elements[list] - chunk_start);
            std::ranges::transform(chunk.corners[list], file_.corners[list].data() + place.corners,
                                   [shift](std::uint32_t index) {
                                       return index > no_element ? index + shift : index;
                                   });
        }
    }

    void check_indices() {
        for (const List list : {position_list, uv_list, normal_list}) {
            const auto [needed, line] = needed_[list];
            const std::size_t size = file_.sizes()[list];
            if (needed <= static_cast<std::int64_t>(size)) continue;
            const std::string cause =
                fmt::format("a face has the index {}, but the file has {} `{}` lines", needed, size,
                            list_keywords[list]);
            if (list == position_list || size > 0) throw ContentError({.line = line}, cause);
            // Some exporters write all three indices, whichever lists they leave out.
            context_.warn({.line = line}, cause);
            file_.indexing[list] = Indexing::absent;
        }
    }

    /// Some scanners write colours from 0 to 255.
    void convert_colors() {
        const bool in_bytes = std::ranges::any_of(file_.colors, [](const glm::vec4& color) {
            return std::max({color.r, color.g, color.b}) >= 2;
        });
        const float white = in_bytes ? 255 : 1;
        parallel_ranges(file_.colors.size(), 16384, [&](std::size_t begin, std::size_t end) {
            for (glm::vec4& color : std::span(file_.colors).subspan(begin, end - begin)) {
                for (int i = 0; i < 4; ++i) color[i] = color[i] == not_given ? 1 : color[i] / white;
                color = linear_vertex_color(color);
            }
        });
    }

    const SourceFile& source_;
    BuildContext& context_;
    ObjFile file_;
    std::vector<Placement> placements_;
    Placement end_;
    std::string open_statement_;
    std::uint32_t lines_ = 0;
    std::uint32_t last_short_face_ = 0;
    bool has_colors_ = false;
    std::array<Reach, list_count> needed_;
    decltype(Chunk::omissions) omissions_;
};

}  // namespace

ObjFile read_obj_file(const SourceFile& source, BuildContext& context) {
    return FileReader(source, context).read();
}

}  // namespace galley::pipeline::obj
