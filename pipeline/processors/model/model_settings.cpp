#include <galley/pipeline/model_processor.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace galley::pipeline {

namespace {

constexpr std::size_t max_attributes = 16;

format::VertexFormat parse_format(const SettingValue& value) {
    std::array<std::string_view, format::vertex_formats.size()> names;
    std::ranges::transform(format::vertex_formats, names.begin(), &format::VertexFormatInfo::name);
    return static_cast<format::VertexFormat>(parse_choice(value, names));
}

void check_format_suits(const VertexAttribute& attribute) {
    const format::VertexFormatInfo& info = format::info(attribute.format);
    const std::string& name = attribute.name;
    const bool is_joints = channel::is_set_of(name, "joints");
    const bool is_index = is_joints || name == channel::morph_row;
    const bool four = is_joints || name == channel::tangent || channel::is_set_of(name, "weights");
    const bool three =
        name == "position" || name == channel::normal || channel::is_set_of(name, "color");
    const std::uint32_t least = four ? 4 : three ? 3 : channel::is_set_of(name, "uv") ? 2 : 1;
    const bool is_stock = is_index || least > 1;
    if (info.components < least || (is_stock && is_index != format::is_integer(info.type))) {
        throw SettingError(fmt::format("`{}` needs {} {} components, which {} has not", name, least,
                                       is_index ? "integer" : "float or normalised", info.name));
    }
}

VertexAttribute parse_attribute(const SettingValue& entry) {
    constexpr std::array<std::string_view, 3> keys{"name", "format", "stream"};
    VertexAttribute attribute;
    bool has_format = false;
    for (const auto& [key, value] : entry.as_table()) {
        if (key == "name") {
            attribute.name = value.as_text();
        } else if (key == "format") {
            attribute.format = parse_format(value);
            has_format = true;
        } else if (key == "stream") {
            attribute.stream =
                parse_choice(value, std::array<std::string_view, 4>{"0", "1", "2", "3"});
        } else {
            throw SettingError(
                fmt::format("an attribute has no `{}`{}", key, suggest_nearest(key, keys)));
        }
    }
    if (attribute.name.empty() || !has_format) {
        throw SettingError("each attribute needs a `name` and a `format`");
    }
    check_format_suits(attribute);
    return attribute;
}

std::vector<VertexAttribute> parse_layout(const SettingValue& value) {
    std::vector<VertexAttribute> layout;
    const auto has = [&](const auto& wanted, auto field) {
        return std::ranges::contains(layout, wanted, field);
    };
    for (const SettingValue& entry : value.as_list()) {
        VertexAttribute attribute = parse_attribute(entry);
        if (has(attribute.name, &VertexAttribute::name)) {
            throw SettingError(fmt::format("`{}` is listed twice", attribute.name));
        }
        layout.push_back(std::move(attribute));
    }
    if (layout.size() > max_attributes) {
        throw SettingError(fmt::format("expected at most {} attributes", max_attributes));
    }
    if (!layout.empty() && !has("position", &VertexAttribute::name)) {
        throw SettingError("the layout has no `position`");
    }
    for (const VertexAttribute& attribute : layout) {
        if (attribute.stream > 0 && !has(attribute.stream - 1, &VertexAttribute::stream)) {
            throw SettingError(fmt::format("stream {} is empty", attribute.stream - 1));
        }
    }
    return layout;
}

}  // namespace

void ModelSettings::declare(SettingList& list) {
    list.number("scale", scale, "Scales the model about its origin", {1e-9, 1e9});
    list.numbers("rotation", rotation, "Turns the model: degrees about X, then Y, then Z");
    list.flag("swap_winding", swap_winding, "Turns each triangle's back into its front");
    list.number("crease_angle", crease_angle,
                "Degrees past which an edge is hard, where the source has no normals or rule",
                {0, 180});
    list.choice("tangents", tangents, {"auto", "true", "false"},
                "auto keeps the source's, and generates them for a normal map");
    list.flag("quantize", quantize, "Stores vertices compactly, where that is never visible");
    list.flag("flatten", flatten, "Bakes static nodes and merges their parts by material");
    list.texts("keep_nodes", keep_nodes, "The nodes that flatten must leave, by name");
    list.integer("lods", lods, "More levels of detail, each about half the last", {0, 16});
    list.flag("meshlets", meshlets, "Adds meshlets with culling spheres and cones");
    list.add(
        {.key = "vertex_layout",
         .help = "Fixes the attributes of every mesh",
         .type = "list of {name, format, stream}",
         .assign = [this](const SettingValue& value) { vertex_layout = parse_layout(value); }});
    animation.declare(list);
}

}  // namespace galley::pipeline
