#include "importers/fbx/attachments.hpp"

#include <glm/trigonometric.hpp>

#include <cmath>

namespace galley::pipeline::fbx {

namespace {

enum class ApertureMode : std::uint8_t { both_angles, horizontal, vertical, focal_length };

double aspect_ratio_of(const Properties& camera) {
    // In modes 0 and 2 these are a size; in the others the film is the better guide.
    const int mode = camera.choice("AspectRatioMode");
    const double width = camera.number("AspectWidth", camera.number("AspectW"));
    const double height = camera.number("AspectHeight", camera.number("AspectH"));
    if (mode <= 2 && width > 0 && height > 0) return width / height;
    const double film = camera.number("FilmWidth", 0.816) / camera.number("FilmHeight", 0.612);
    return std::isfinite(film) && film > 0 ? film : 1;
}

double vertical_angle_of(const Properties& camera, double aspect_ratio) {
    constexpr double millimetres_per_inch = 25.4;
    const double angle = glm::radians(camera.number("FieldOfView", 40));
    const int mode = camera.choice("ApertureMode", static_cast<int>(ApertureMode::vertical));
    switch (static_cast<ApertureMode>(mode)) {
        case ApertureMode::both_angles: return glm::radians(camera.number("FieldOfViewY", 40));
        case ApertureMode::horizontal: return 2 * std::atan(std::tan(angle / 2) / aspect_ratio);
        case ApertureMode::focal_length:
            return 2 * std::atan2(camera.number("FilmHeight", 0.612) * millimetres_per_inch / 2,
                                  camera.number("FocalLength", 35));
        default: return angle;
    }
}

void add_camera(const Properties& camera, double metres_per_unit, bool from_blender,
                OpaqueData& data) {
    const double aspect_ratio = aspect_ratio_of(camera);
    if (camera.choice("CameraProjectionType") == 1) {
        // A zoom of 1 shows 30 units across, except that Blender writes the width itself.
        const double width =
            camera.number("OrthoZoom", 1) * (from_blender ? 1 : 30 * metres_per_unit);
        data["camera.type"] = std::string("orthographic");
        data["camera.xmag"] = width / 2;
        data["camera.ymag"] = width / 2 / aspect_ratio;
    } else {
        data["camera.type"] = std::string("perspective");
        data["camera.yfov"] = vertical_angle_of(camera, aspect_ratio);
        data["camera.aspect_ratio"] = aspect_ratio;
    }
    data["camera.znear"] = camera.number("NearPlane", 10) * metres_per_unit;
    data["camera.zfar"] = camera.number("FarPlane", 4000) * metres_per_unit;
}

void add_light(const Properties& light, double metres_per_unit, OpaqueData& data) {
    const int type = light.choice("LightType");
    data["light.type"] = std::string(type == 1 ? "directional" : type == 2 ? "spot" : "point");
    const glm::dvec3 color = light.vector("Color", 1);
    data["light.color"] = std::vector{color.r, color.g, color.b};
    data["light.intensity"] = light.number("Intensity", 100) / 100;
    if (light.flag("EnableFarAttenuation")) {
        data["light.range"] = light.number("FarAttenuationEnd") * metres_per_unit;
    }
    if (type == 2) {
        const double inner = light.number("InnerAngle", light.number("HotSpot"));
        const double outer = light.number("OuterAngle", light.number("Cone angle", 45));
        data["light.inner_cone_angle"] = glm::radians(inner) / 2;
        data["light.outer_cone_angle"] = glm::radians(outer) / 2;
    }
}

void add_user_properties(const Properties& properties, OpaqueData& data) {
    for (const Property& property : properties.own()) {
        if (property.is_user) properties.pass_on(property, data);
    }
}

}  // namespace

OpaqueData read_attachments(const Node& node, double metres_per_unit, bool from_blender) {
    OpaqueData data;
    if (node.attribute != nullptr) add_user_properties(node.attribute->properties, data);
    add_user_properties(node.model->properties, data);
    if (!node.model->properties.flag("Visibility", true)) data["Visibility"] = false;
    if (node.holds("Camera")) {
        add_camera(node.attribute->properties, metres_per_unit, from_blender, data);
        if (!node.attribute->name.empty()) data["camera.name"] = node.attribute->name;
    } else if (node.holds("Light")) {
        add_light(node.attribute->properties, metres_per_unit, data);
        if (!node.attribute->name.empty()) data["light.name"] = node.attribute->name;
    }
    return data;
}

}  // namespace galley::pipeline::fbx
