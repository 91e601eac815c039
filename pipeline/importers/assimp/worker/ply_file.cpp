#include "importers/assimp/worker/ply_file.hpp"

#include <galley/pipeline/content_error.hpp>
#include <galley/pipeline/text.hpp>

#include "importers/assimp/worker/words.hpp"

#include <fmt/core.h>

#include <vector>

namespace galley::pipeline::assimp {

namespace {

struct Property {
    /// In bytes; 0 unless the property is a list.
    std::size_t count_size = 0;
    std::size_t value_size = 0;
};

struct Element {
    std::string_view name;
    std::uint64_t count = 0;
    std::vector<Property> properties;
};

struct Header {
    /// None for text.
    std::optional<ByteOrder> order;
    std::vector<Element> elements;
    /// Its lines, as Assimp needs them.
    std::string text;
};

std::size_t size_of(std::string_view type) {
    if (type.ends_with("char") || type.ends_with("int8")) return 1;
    if (type.ends_with("short") || type.ends_with("int16")) return 2;
    if (type.ends_with("int") || type == "float" || type.ends_with("32")) return 4;
    if (type == "double" || type == "float64") return 8;
    throw ContentError(fmt::format("the PLY header has the unknown type `{}`", type.substr(0, 40)));
}

/// Assimp loses its place at an element that it does not know, but steps over edges. It also takes
/// binary data that begins with a line feed for a part of the header, so an edge of one byte leads.
void add_element(Header& header, std::string_view name, std::uint64_t count) {
    if (header.order && header.elements.empty())
        header.text += "element edge 1\nproperty uchar padding\n";
    header.elements.push_back({name, count});
    const bool is_known =
        name == "vertex" || name == "face" || name == "tristrips" || name == "material";
    header.text += fmt::format("element {} {}\n", is_known ? name : "edge", count);
}

Header take_header(std::string_view& bytes) {
    if (ascii_lower(take_word(bytes)) != "ply") throw ContentError("this is not a PLY file");
    Header header{.text = "ply\n"};
    while (!bytes.empty()) {
        const std::string_view whole_line = take_line(bytes);
        std::string_view line = whole_line;
        const std::string_view keyword = take_word(line);
        const std::string_view name = take_word(line);
        if (keyword == "element") {
            add_element(header, name, take_count(line).value_or(UINT64_MAX));
        } else if (!keyword.empty() && keyword != "obj_info" &&
                   (keyword != "comment" || name == "TextureFile")) {
            // Blanks after a texture's name would become a part of it.
            header.text.append(whole_line.substr(0, whole_line.find_last_not_of(" \t") + 1))
                .push_back('\n');
        }
        if (keyword == "end_header") return header;
        if (keyword == "format" && name != "ascii") {
            header.order = name == "binary_big_endian" ? ByteOrder::big : ByteOrder::little;
        } else if (keyword == "property" && !header.elements.empty() && !bytes.empty()) {
            header.elements.back().properties.push_back(
                name == "list" ? Property{size_of(take_word(line)), size_of(take_word(line))}
                               : Property{0, size_of(name)});
        }
    }
    throw ContentError("the file is cut short in its header");
}

bool take_property(std::string_view& bytes, const Property& property,
                   std::optional<ByteOrder> order) {
    std::optional<std::uint64_t> count = 1;
    if (property.count_size != 0) {
        count = order ? take_binary(bytes, property.count_size, *order) : take_count(bytes);
    }
    if (!count) return false;
    if (order) {
        if (*count > bytes.size() / property.value_size) return false;
        bytes.remove_prefix(*count * property.value_size);
        return true;
    }
    for (std::uint64_t i = 0; i < *count; ++i) {
        if (take_word(bytes).empty()) return false;
    }
    return true;
}

void check_length(const Header& header, std::string_view bytes) {
    if (!header.order && bytes.contains(',')) {
        throw ContentError("the numbers have decimal commas; export the file with decimal points");
    }
    for (const Element& element : header.elements) {
        const auto take = [&](const Property& property) {
            return take_property(bytes, property, header.order);
        };
        for (std::uint64_t i = 0; i < element.count; ++i) {
            if (!element.properties.empty() && std::ranges::all_of(element.properties, take))
                continue;
            throw ContentError(fmt::format(
                "the file is cut short, or a count is wrong: it has {} of {} `{}` elements", i,
                element.count, element.name.substr(0, 40)));
        }
    }
}

}  // namespace

void prepare_ply(Bytes& file) {
    std::string_view data = as_text(file);
    Header header = take_header(data);
    check_length(header, data);
    if (header.order) header.text += '-';
    const auto text = std::as_bytes(std::span(header.text));
    file.erase(file.begin(), file.end() - static_cast<std::ptrdiff_t>(data.size()));
    file.insert(file.begin(), text.begin(), text.end());
}

}  // namespace galley::pipeline::assimp
