#include "export/glb/opaque_data.hpp"

#include <galley/material.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

namespace galley::exporting::glb {
namespace {

using format::Property;
using format::PropertyType;
using Properties = std::span<const Property>;

/// Printing and copying JSON recurse, so deeper values stay text.
constexpr int max_json_depth = 256;

Json number_value(double value) {
    const bool is_whole = std::abs(value) < 0x1p53 && value == std::trunc(value);
    return is_whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Json parse(std::string_view text) {
    bool too_deep = false;
    const auto watch_depth = [&too_deep](int depth, Json::parse_event_t, Json&) {
        too_deep = too_deep || depth > max_json_depth;
        return !too_deep;
    };
    Json value = Json::parse(text, watch_depth, false);
    return too_deep || value.is_discarded() ? Json(text) : std::move(value);
}

Json value_of(const Property& property) {
    switch (property.type) {
        case PropertyType::boolean: return property.numbers[0] != 0;
        case PropertyType::number: return number_value(property.numbers[0]);
        case PropertyType::text: return property.text;
        case PropertyType::json: return parse(property.text);
        case PropertyType::numbers: break;
    }
    Json list = Json::array();
    for (const double value : property.numbers) list.push_back(number_value(value));
    return list;
}

/// `path` is what follows `extensions.`: `NAME`, `NAME.FIELD` or `NAME.FIELD.scale`.
void add_extension_value(Document& document, Json& owner, std::string_view path,
                         const Property& property, const DescribeTexture& describe_texture) {
    const std::size_t dot = path.find('.');
    Json& extension = document.extension(owner, std::string(path.substr(0, dot)));
    if (dot == std::string_view::npos) return;

    const std::string field(path.substr(dot + 1));
    if (describe_texture && field.ends_with("Texture.scale")) {
        const auto texture = extension.find(field.substr(0, field.rfind('.')));
        if (texture != extension.end() && texture->is_object()) {
            (*texture)["scale"] = value_of(property);
        }
    } else if (describe_texture && field.ends_with("Texture")) {
        Json info = describe_texture(property.text);
        if (!info.is_null()) extension[field] = std::move(info);
    } else {
        extension[field] = value_of(property);
    }
}

void add_properties(Document& document, Json& owner, Properties properties,
                    const DescribeTexture& describe_texture,
                    std::span<const std::string_view> handled_prefixes) {
    constexpr std::string_view extensions = "extensions.";
    // Its keys are searched for one by one, so they go in last, all at once.
    std::vector<std::pair<const std::string, Json>> extras;
    for (const Property& property : properties) {
        const std::string_view key = property.name;
        if (key.starts_with(extensions)) {
            add_extension_value(document, owner, key.substr(extensions.size()), property,
                                describe_texture);
        } else if (std::ranges::none_of(handled_prefixes,
                                        [key](auto prefix) { return key.starts_with(prefix); })) {
            extras.emplace_back(key, value_of(property));
        }
    }
    if (extras.empty()) return;
    const auto& [key, value] = extras.front();
    const bool is_whole = extras.size() == 1 && key == "extras" && !value.is_object();
    owner["extras"] = is_whole ? value : Json(Json::object_t(extras.begin(), extras.end()));
}

std::string_view text_of(Properties properties, std::string_view key) {
    const Property* found = find_property(properties, key);
    return found ? found->text : std::string_view();
}

/// The value, if it is a finite number above `floor`.
std::optional<double> number_above(Properties properties, std::string_view key, double floor) {
    const Property* found = find_property(properties, key);
    if (!found || found->type != PropertyType::number) return std::nullopt;
    const double value = found->numbers[0];
    return std::isfinite(value) && value > floor ? std::optional(value) : std::nullopt;
}

/// Null if the properties describe no camera that glTF can hold.
Json camera_of(Properties properties) {
    constexpr double usual_near = 0.01;
    const std::string_view type = text_of(properties, "camera.type");
    const auto near = number_above(properties, "camera.znear", 0);
    Json view;
    if (const auto field = number_above(properties, "camera.yfov", 0);
        field && type == "perspective") {
        view = {{"yfov", *field}, {"znear", near.value_or(usual_near)}};
        if (const auto ratio = number_above(properties, "camera.aspect_ratio", 0)) {
            view["aspectRatio"] = *ratio;
        }
        if (const auto far = number_above(properties, "camera.zfar", view["znear"])) {
            view["zfar"] = *far;
        }
    } else if (type == "orthographic") {
        const auto x = number_above(properties, "camera.xmag", 0);
        const auto y = number_above(properties, "camera.ymag", 0);
        const auto far = number_above(properties, "camera.zfar", near.value_or(0));
        if (x && y && far) {
            view = {{"xmag", *x}, {"ymag", *y}, {"znear", near.value_or(0)}, {"zfar", *far}};
        }
    }
    if (view.is_null()) return view;

    Json camera{{"type", type}, {std::string(type), std::move(view)}};
    if (const auto name = text_of(properties, "camera.name"); !name.empty()) camera["name"] = name;
    return camera;
}

/// Null if the properties describe no light that glTF can hold.
Json light_of(Properties properties) {
    const std::string_view type = text_of(properties, "light.type");
    if (type != "directional" && type != "point" && type != "spot") return {};
    Json light{{"type", type}};
    if (const auto name = text_of(properties, "light.name"); !name.empty()) light["name"] = name;

    // glTF's colours end at 1, so what is beyond goes into the intensity.
    double brightest = 1;
    const Property* color = find_property(properties, "light.color");
    if (color && color->numbers.size() == 3) {
        brightest = std::max(brightest, std::ranges::max(color->numbers));
        for (const double value : color->numbers) {
            light["color"].push_back(std::max(0.0, value / brightest));
        }
    }
    light["intensity"] =
        std::max(0.0, number_above(properties, "light.intensity", -HUGE_VAL).value_or(1)) *
        brightest;
    if (const auto range = number_above(properties, "light.range", 0)) light["range"] = *range;
    if (type == "spot") {
        using std::numbers::pi;
        const double outer = std::min(
            number_above(properties, "light.outer_cone_angle", 0).value_or(pi / 4), pi / 2);
        const double inner = number_above(properties, "light.inner_cone_angle", 0).value_or(0);
        light["spot"] = {{"innerConeAngle", inner < outer ? inner : outer * 0.999},
                         {"outerConeAngle", outer}};
    }
    return light;
}

}  // namespace

void add_material_data(Document& document, Json& material, Properties properties,
                       const DescribeTexture& describe_texture) {
    add_properties(document, material, properties, describe_texture, {});
}

void add_node_data(Document& document, Json& node, Properties properties) {
    std::vector<std::string_view> handled;
    if (Json camera = camera_of(properties); !camera.is_null()) {
        node["camera"] = document.add("cameras", std::move(camera));
        handled.emplace_back("camera.");
    }
    if (Json light = light_of(properties); !light.is_null()) {
        const std::string name = "KHR_lights_punctual";
        Json& lights = document.extension(document.root(), name)["lights"];
        document.extension(node, name)["light"] = lights.size();
        lights.push_back(std::move(light));
        handled.emplace_back("light.");
    }
    add_properties(document, node, properties, {}, handled);
}

}  // namespace galley::exporting::glb
