#include "importers/gltf/properties.hpp"

#include <algorithm>
#include <initializer_list>
#include <numbers>

namespace galley::pipeline::gltf {

namespace {

struct Renamed {
    std::string_view member;
    const char* key;
};

void add_members(OpaqueData& data, const Json& object, std::initializer_list<Renamed> names) {
    for (const auto& [member, key] : names) {
        if (const Json value = object[member]) data[key] = opaque_value(value);
    }
}

}  // namespace

OpaqueValue opaque_value(const Json& json) {
    const auto is_number = [](const Json& item) { return item.type() == Json::Type::number; };
    if (json.type() == Json::Type::flag) return json.flag(false);
    if (json.type() == Json::Type::text) return std::string(json.text());
    if (is_number(json)) return json.number();
    if (json.type() == Json::Type::array) {
        const std::vector<Json> items = json.items();
        if (!items.empty() && std::ranges::all_of(items, is_number)) {
            std::vector<double> numbers;
            numbers.reserve(items.size());
            for (const Json& item : items) numbers.push_back(item.number());
            return numbers;
        }
    }
    return JsonText{json.minified()};
}

void add_extras(OpaqueData& data, const Json& owner) {
    const Json extras = owner["extras"];
    if (!extras) return;
    for (const Json& member :
         extras.type() == Json::Type::object ? extras.members() : std::vector{extras}) {
        data.try_emplace(std::string(member.key()), opaque_value(member));
    }
}

std::string add_extension(OpaqueData& data, const Json& extension) {
    std::string prefix = "extensions." + std::string(extension.key());
    data[prefix] = true;
    prefix += '.';
    if (extension.type() != Json::Type::object) return prefix;
    for (const Json& field : extension.members()) {
        data[prefix + std::string(field.key())] = opaque_value(field);
    }
    return prefix;
}

void add_camera(OpaqueData& data, const Json& camera) {
    add_members(data, camera, {{"name", "camera.name"}, {"type", "camera.type"}});
    add_members(data, camera[camera["type"].text()],
                {{"yfov", "camera.yfov"},
                 {"aspectRatio", "camera.aspect_ratio"},
                 {"xmag", "camera.xmag"},
                 {"ymag", "camera.ymag"},
                 {"znear", "camera.znear"},
                 {"zfar", "camera.zfar"}});
}

void add_light(OpaqueData& data, const Json& light) {
    data["light.color"] = std::vector{1.0, 1.0, 1.0};
    data["light.intensity"] = 1.0;
    if (light["type"].text() == "spot") {
        data["light.inner_cone_angle"] = 0.0;
        data["light.outer_cone_angle"] = std::numbers::pi / 4;
    }
    add_members(data, light,
                {{"name", "light.name"},
                 {"type", "light.type"},
                 {"color", "light.color"},
                 {"intensity", "light.intensity"},
                 {"range", "light.range"}});
    add_members(data, light["spot"],
                {{"innerConeAngle", "light.inner_cone_angle"},
                 {"outerConeAngle", "light.outer_cone_angle"}});
}

}  // namespace galley::pipeline::gltf
