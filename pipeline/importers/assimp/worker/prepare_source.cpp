#include "importers/assimp/worker/prepare_source.hpp"

#include <galley/pipeline/content_error.hpp>
#include <galley/pipeline/text.hpp>

#include "importers/assimp/worker/ms3d_file.hpp"
#include "importers/assimp/worker/ply_file.hpp"
#include "importers/assimp/worker/words.hpp"

#include <fmt/core.h>

#include <array>

namespace galley::pipeline::assimp {

namespace {

[[noreturn]] void cut_short(std::string_view evidence) {
    throw ContentError(fmt::format("the file is cut short: {}", evidence));
}

void expect_count(std::uint64_t found, std::uint64_t declared, std::string_view what) {
    if (found >= declared) return;
    throw ContentError(fmt::format("the file is cut short, or a count is wrong: it has {} of {} {}",
                                   found, declared, what));
}

/// A 32-bit field of a header that gives the file's length.
struct LengthField {
    std::string_view extension;
    std::string_view magic;
    std::size_t offset;
    /// The bytes that the field does not count.
    std::size_t uncounted;
    ByteOrder order = ByteOrder::little;
};

constexpr auto length_fields = std::to_array<LengthField>({
    {".3ds", "MM", 2, 0},
    {".b3d", "BB3D", 4, 8},
    {".iqm", "INTERQUAKEMODEL", 20, 0},
    {".lwo", "FORM", 4, 8, ByteOrder::big},
    {".lxo", "FORM", 4, 8, ByteOrder::big},
    {".md2", "IDP2", 64, 0},
    {".md3", "IDP3", 104, 0},
    {".mdc", "IDPC", 108, 0},
});

std::uint64_t field_at(std::string_view bytes, std::size_t offset, ByteOrder order) {
    bytes.remove_prefix(std::min(offset, bytes.size()));
    const auto value = take_binary(bytes, 4, order);
    if (!value) cut_short("it ends in its header");
    return *value;
}

/// The last line of a text format begins with `word`, which is in lower case.
void expect_last_line(std::string_view text, std::string_view word) {
    text = text.substr(0, text.find_last_not_of(std::string_view(" \t\r\n\x1a\0", 6)) + 1);
    text.remove_prefix(text.find_last_of("\r\n") + 1);
    if (!ascii_lower(take_word(text)).starts_with(word)) {
        cut_short(fmt::format("it does not end with `{}`", word));
    }
}

/// Assimp knows an STL's keywords only in lower case. A solid's name keeps its own.
void lower_stl_keywords(Bytes& file) {
    for (std::string_view text = as_text(file); !text.empty();) {
        const std::string_view line = take_line(text);
        std::string_view rest = line;
        const std::string_view first = take_word(rest);
        if (first.empty() || first[0] >= 'a') continue;
        const std::string_view keywords = ascii_lower(first).ends_with("solid") ? first : line;
        std::ranges::copy(ascii_lower(keywords), const_cast<char*>(keywords.data()));
    }
}

/// Returns the length without padding, which Assimp would refuse.
std::size_t prepare_stl(Bytes& file) {
    const std::string_view bytes(reinterpret_cast<const char*>(file.data()), file.size());
    constexpr std::size_t header = 84;
    constexpr std::size_t facet = 50;
    std::string_view start = bytes.substr(0, header);
    // A binary file's title may begin with `solid` too, but its count has a byte that is no text.
    const bool is_text = std::ranges::none_of(start, [](char c) { return c >= 0 && c < '\t'; });
    if (is_text && ascii_lower(take_word(start)).starts_with("solid")) {
        expect_last_line(bytes, "endsolid");
        if (!bytes.contains("vertex")) lower_stl_keywords(file);
        const std::size_t vertex = bytes.find("vertex");
        if (vertex != std::string_view::npos &&
            bytes.substr(vertex, bytes.find("endloop", vertex) - vertex).find(',') !=
                std::string_view::npos) {
            throw ContentError(
                "the numbers have decimal commas; export the file with decimal points");
        }
        return bytes.size();
    }
    const std::uint64_t facets = field_at(bytes, header - 4, ByteOrder::little);
    expect_count((bytes.size() - header) / facet, facets, "triangles");
    // More than padding would be triangles that the count leaves out.
    const std::size_t length = header + facet * facets;
    if (bytes.size() - length >= facet &&
        bytes.find_first_not_of('\0', length) != std::string_view::npos) {
        throw ContentError(
            fmt::format("the file has more than the {} triangles that it declares", facets));
    }
    return length;
}

/// Assimp hangs on an OFF comment, in some versions.
void blank_comments(Bytes& file) {
    bool in_comment = false;
    for (std::byte& byte : file) {
        const auto c = static_cast<char>(byte);
        in_comment = c == '#' || (in_comment && c != '\n' && c != '\r');
        if (in_comment) byte = std::byte{'\n'};
    }
}

/// The next line that is not blank.
std::string_view take_off_line(std::string_view& text) {
    while (!text.empty()) {
        const std::string_view line = take_line(text);
        if (std::string_view rest = line; !take_word(rest).empty()) return line;
    }
    return {};
}

void check_off(std::string_view text) {
    std::string_view line = take_off_line(text);
    if (const std::size_t magic = line.find("OFF"); magic != std::string_view::npos) {
        if (line.substr(0, magic).ends_with('n')) return;  // The dimension comes first.
        line.remove_prefix(magic + 3);
        if (std::string_view rest = line; take_word(rest).empty()) line = take_off_line(text);
    }
    const auto vertices = take_count(line);
    const auto faces = take_count(line);
    if (!vertices || !faces) cut_short("its header has no counts");
    for (std::uint64_t i = 0; i < *vertices; ++i) {
        if (take_off_line(text).empty()) expect_count(i, *vertices, "vertices");
    }
    for (std::uint64_t i = 0; i < *faces; ++i) {
        line = take_off_line(text);
        std::uint64_t corners = take_count(line).value_or(1);
        while (corners > 0 && !take_word(line).empty()) --corners;
        if (corners > 0) expect_count(i, *faces, "faces");
    }
}

/// Leaves out strings, and comments from `//` or `#` to the end of the line.
void check_braces(std::string_view text) {
    std::int64_t depth = 0;
    while (!text.empty()) {
        const std::string_view line = take_line(text);
        bool in_string = false;
        for (std::size_t i = 0; i < line.size(); ++i) {
            in_string = in_string != (line[i] == '"');
            if (in_string) continue;
            const bool starts_word = i == 0 || line[i - 1] <= ' ';
            if (starts_word && (line[i] == '#' || line.substr(i, 2) == "//")) break;
            depth += (line[i] == '{') - (line[i] == '}');
        }
    }
    if (depth > 0) cut_short("a `{` is never closed");
}

/// As `check_braces`, for the tokens of a binary X file.
void check_binary_x(std::string_view bytes) {
    enum Token : std::uint8_t {
        name = 1,
        string = 2,
        integer = 3,
        guid = 5,
        integers = 6,
        floats = 7,
        open = 10,
        close = 11
    };
    const std::uint64_t float_size = bytes.substr(12, 4) == "0064" ? 8 : 4;
    bytes.remove_prefix(16);
    std::int64_t depth = 0;
    while (const auto token = take_binary(bytes, 2)) {
        depth += (*token == open) - (*token == close);
        std::uint64_t size = *token == integer ? 4 : *token == guid ? 16 : 0;
        if (*token == name || *token == string || *token == integers || *token == floats) {
            size = take_binary(bytes, 4).value_or(UINT32_MAX);
            size *= *token == floats ? float_size : *token == integers ? 4 : 1;
        }
        if (size > bytes.size()) cut_short("it ends inside a list");
        bytes.remove_prefix(size);
    }
    if (depth > 0) cut_short("it ends inside an object");
}

/// The header gives `count_keyword` and the number of blocks that begin with `block_keyword`.
void check_md5(std::string_view text, std::string_view count_keyword,
               std::string_view block_keyword) {
    check_braces(text);
    std::uint64_t declared = 1;
    std::uint64_t found = 0;
    while (!text.empty()) {
        std::string_view line = take_line(text);
        const std::string_view keyword = take_word(line);
        if (keyword == count_keyword) declared = take_count(line).value_or(declared);
        if (keyword == block_keyword) ++found;
    }
    expect_count(found, declared, fmt::format("`{}` blocks", block_keyword));
}

/// Each object ends with `kids` and the number of objects under it.
void check_ac3d(std::string_view text) {
    std::uint64_t declared = 1;
    std::uint64_t found = 0;
    while (!text.empty()) {
        std::string_view line = take_line(text);
        if (take_word(line) != "kids") continue;
        ++found;
        declared += take_count(line).value_or(1);
    }
    expect_count(found, declared, "objects");
}

void check_dxf(std::string_view text) {
    if (text.starts_with("AutoCAD Binary DXF")) {
        throw ContentError("the DXF is binary, which Assimp cannot read; save it as text");
    }
    expect_last_line(text, "eof");
}

/// Assimp cannot read a colour that begins with a space.
void trim_after_tags(Bytes& file) {
    const auto is_space_after_tag = [](std::byte kept, std::byte next) {
        return kept == std::byte{'>'} && next <= std::byte{' '} && next != std::byte{0};
    };
    std::size_t size = 1;
    for (const std::byte next : std::span(file).subspan(1)) {
        if (!is_space_after_tag(file[size - 1], next)) file[size++] = next;
    }
    file.resize(size);
}

/// Assimp takes a skin with no bind shape matrix to have a matrix of zeros. One that is stated
/// later takes the place of the one added here.
void add_bind_shapes(Bytes& file) {
    constexpr std::string_view identity =
        "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>";
    Bytes result;
    const auto append = [&](std::string_view text) {
        const auto bytes = std::as_bytes(std::span(text));
        result.insert(result.end(), bytes.begin(), bytes.end());
    };
    std::string_view text = as_text(file);
    for (std::size_t end = 0;
         (end = text.find('>', text.find("<skin "))) != std::string_view::npos;) {
        append(text.substr(0, end + 1));
        append(identity);
        text.remove_prefix(end + 1);
    }
    if (result.empty()) return;
    append(text);
    file = std::move(result);
}

}  // namespace

void prepare_source(std::string_view extension, Bytes& file) {
    const std::string_view bytes = as_text(file);
    if (bytes.empty()) throw ContentError("the file is empty");
    for (const LengthField& field : length_fields) {
        if (extension != field.extension || !bytes.starts_with(field.magic)) continue;
        expect_count(bytes.size(), field_at(bytes, field.offset, field.order) + field.uncounted,
                     "bytes");
    }
    const bool is_x = extension == ".x" && bytes.size() >= 16;
    if (extension == ".stl") return file.resize(prepare_stl(file));
    if (extension == ".ply") return prepare_ply(file);
    if (extension == ".dae") {
        trim_after_tags(file);
        return add_bind_shapes(file);
    }
    if (extension == ".off") {
        blank_comments(file);
        check_off(bytes);
    }
    if (extension == ".md5mesh") check_md5(bytes, "numMeshes", "mesh");
    if (extension == ".md5anim") check_md5(bytes, "numFrames", "frame");
    if (extension == ".ac" || extension == ".ac3d") check_ac3d(bytes);
    if (extension == ".smd") expect_last_line(bytes, "end");
    if (extension == ".ms3d") check_ms3d(bytes);
    if (extension == ".dxf") check_dxf(bytes);
    if (extension == ".ifc") expect_last_line(bytes, "end-iso-10303-21");
    if (is_x && bytes.substr(8, 3) == "bin") check_binary_x(bytes);
    if ((is_x && bytes.substr(8, 3) == "txt") || extension == ".ase" || extension == ".ogex") {
        check_braces(bytes);
    }
}

}  // namespace galley::pipeline::assimp
