#include "importers/fbx/shading.hpp"

#include <glm/common.hpp>

#include <cmath>

namespace galley::pipeline::fbx {

namespace {

/// The properties of one metallic-roughness shader, each after `prefix`. Empty ones do not exist.
struct PbrShader {
    std::string_view prefix;
    std::string_view base_color;
    std::string_view base_weight;
    std::string_view metallic;
    std::string_view roughness;
    /// If 1, `roughness` is glossiness.
    std::string_view is_glossiness;
    std::string_view emissive;
    std::string_view emissive_weight;
    std::string_view opacity;
    std::string_view transparency;
};

constexpr std::array<PbrShader, 6> pbr_shaders{{
    // Maya: Standard Surface and Arnold's, then Stingray.
    {"Maya|", "baseColor", "base", "metalness", "specularRoughness", "", "emissionColor",
     "emission", "opacity", "transmission"},
    {"Maya|", "base_color", "", "metallic", "roughness", "", "emissive", "emissive_intensity",
     "opacity", ""},
    // 3ds Max: Physical, OpenPBR, glTF, and PBR (Metal/Rough).
    {"3dsMax|Parameters|", "base_color", "base_weight", "metalness", "roughness", "roughness_inv",
     "emit_color", "emission", "", "transparency"},
    {"3dsMax|Parameters|", "base_color", "base_weight", "base_metalness", "specular_roughness", "",
     "emission_color", "emission_weight", "geometry_opacity", "transmission_weight"},
    {"3dsMax|main|", "baseColor", "", "metalness", "roughness", "", "emissionColor", "", "", ""},
    {"3dsMax|main|", "basecolor", "", "metalness", "roughness", "useGlossiness", "emit_color", "",
     "", ""},
}};

struct SlotRule {
    std::string_view slot;
    TextureUsage usage;
    /// The properties that feed it, less what comes up to their last bar, between spaces.
    std::string_view properties;
};

constexpr std::array<SlotRule, 9> slot_rules{{
    {slot::base_color, TextureUsage::color,
     " DiffuseColor Diffuse baseColor TEX_color_map base_color_map baseColorMap "},
    {slot::normal, TextureUsage::normal,
     " NormalMap normalCamera TEX_normal_map norm_map normalMap "},
    {slot::height, TextureUsage::data, " Bump bump_map "},
    {slot::emissive, TextureUsage::color,
     " EmissiveColor Emissive emissionColor TEX_emissive_map emit_color_map emission_color_map "
     "emissionMap "},
    {slot::specular, TextureUsage::color,
     " SpecularColor Specular specularColor specular_color_map specularColorMap refl_color_map "},
    {slot::opacity, TextureUsage::data,
     " TransparentColor TransparencyFactor Transparent opacity opacity_map cutout_map "
     "geometry_opacity_map AlphaMap "},
    {slot::occlusion, TextureUsage::data, " TEX_ao_map ao_map ambientOcclusionMap "},
    {slot::metallic, TextureUsage::data,
     " metalness TEX_metallic_map metalness_map base_metalness_map metalnessMap "},
    {slot::roughness, TextureUsage::data,
     " specularRoughness TEX_roughness_map roughness_map specular_roughness_map roughnessMap "},
}};

/// Since 2.80, Blender writes its principled shader into Phong's properties.
bool is_principled(const Document& document) { return document.blender_version() >= 280; }

std::string join(std::string_view first, std::string_view second, std::string_view third = {}) {
    return std::string(first).append(second).append(third);
}

const PbrShader* pbr_shader_of(const Properties& properties) {
    const auto* found = std::ranges::find_if(pbr_shaders, [&](const PbrShader& shader) {
        return properties.find(join(shader.prefix, shader.base_color)) != nullptr &&
               properties.find(join(shader.prefix, shader.metallic)) != nullptr;
    });
    return found != pbr_shaders.end() ? found : nullptr;
}

bool holds_glossiness(const Properties& properties) {
    const PbrShader* shader = pbr_shader_of(properties);
    return shader != nullptr && properties.choice(join(shader->prefix, shader->is_glossiness)) == 1;
}

bool is_switched_off(const Properties& properties, std::string_view property) {
    constexpr std::string_view stingray_map = "Maya|TEX_";
    if (!property.starts_with(stingray_map)) return !properties.flag(join(property, "_on"), true);
    // The maps without a switch light Maya's viewport, and are files of Maya's own.
    return !properties.flag(join("Maya|use_", property.substr(stingray_map.size())));
}

float in_unit_range(double value) {
    return value > 0 ? static_cast<float>(std::min(value, 1.0)) : 0;
}

/// A texture takes the place of the colour that it drives, but not of that colour's factor.
glm::vec3 color_under(const MaterialContent& content, std::string_view slot_name,
                      const glm::dvec3& color, double factor) {
    return (content.textures.contains(slot_name) ? glm::dvec3(1) : color) * factor;
}

/// Version 6.0 has only `Diffuse`; later ones have `DiffuseColor` and `DiffuseFactor`.
glm::vec3 phong_color(const Properties& properties, std::string_view name, double fallback,
                      const MaterialContent& content, std::string_view slot_name) {
    const std::string color = join(name, "Color");
    const bool is_plain =
        properties.find_own(color) == nullptr && properties.find_own(name) != nullptr;
    return is_plain ? color_under(content, slot_name, properties.vector(name), 1)
                    : color_under(content, slot_name, properties.vector(color, fallback),
                                  properties.number(join(name, "Factor"), 1));
}

/// Maya leaves `TransparencyFactor` at 1 and sets the colour, and 3ds Max and Blender set the
/// factor. Most write `Opacity` too, which is beyond doubt.
float phong_alpha(const Properties& properties) {
    const double factor = properties.number("TransparencyFactor");
    const glm::dvec3 color = properties.vector("TransparentColor");
    const bool has_color = properties.find_own("TransparentColor") != nullptr;
    const double transparency = factor * (has_color ? (color.r + color.g + color.b) / 3 : 1);
    if (properties.find_own("Opacity") != nullptr) {
        const double opacity = properties.number("Opacity", 1);
        if (opacity > 0 || factor > 0) return in_unit_range(opacity);
    }
    // An invisible material is far rarer than an exporter that has the factor backwards.
    return transparency < 1 ? in_unit_range(1 - transparency) : 1;
}

BasicMaterialContent read_phong(const Object& material, const MaterialContent& content) {
    const Properties& properties = material.properties;
    BasicMaterialContent basic{
        .diffuse = phong_color(properties, "Diffuse", 0.8, content, slot::base_color),
        .alpha = content.textures.contains(slot::opacity) ? 1 : phong_alpha(properties),
        .emissive = phong_color(properties, "Emissive", 0, content, slot::emissive)};
    const std::string_view model = material.record->text_of("ShadingModel");
    if (model != "lambert" && model != "Lambert") {
        basic.specular = phong_color(properties, "Specular", 0, content, slot::specular);
        const bool is_plain = properties.find_own("ShininessExponent") == nullptr &&
                              properties.find_own("Shininess") != nullptr;
        basic.specular_power =
            static_cast<float>(properties.number(is_plain ? "Shininess" : "ShininessExponent", 20));
    }
    return basic;
}

float factor_under(const MaterialContent& content, std::string_view slot_name, double value) {
    return content.textures.contains(slot_name) ? 1 : in_unit_range(value);
}

PbrMaterialContent read_principled(const Object& material, const MaterialContent& content) {
    const BasicMaterialContent phong = read_phong(material, content);
    const double smoothness = std::sqrt(std::max(phong.specular_power, 0.0F)) / 10;
    return {.base_color = {phong.diffuse, phong.alpha},
            .metallic = factor_under(content, slot::metallic,
                                     material.properties.number("ReflectionFactor")),
            .roughness = factor_under(content, slot::roughness, 1 - smoothness),
            .emissive = phong.emissive};
}

PbrMaterialContent read_pbr(const PbrShader& shader, const Properties& properties,
                            const MaterialContent& content) {
    const auto vector = [&](std::string_view name, double fallback) {
        return properties.vector(join(shader.prefix, name), fallback);
    };
    const double roughness = vector(shader.roughness, 0.5).x;
    const glm::dvec3 opacity = vector(shader.opacity, 1);
    const double alpha =
        factor_under(content, slot::opacity, (opacity.r + opacity.g + opacity.b) / 3) *
        (1 - vector(shader.transparency, 0).x);
    const double emissive_weight = vector(shader.emissive_weight, 1).x;
    return {.base_color = {color_under(content, slot::base_color, vector(shader.base_color, 1),
                                       vector(shader.base_weight, 1).x),
                           in_unit_range(alpha)},
            .metallic = factor_under(content, slot::metallic, vector(shader.metallic, 0).x),
            .roughness = factor_under(content, slot::roughness,
                                      holds_glossiness(properties) ? 1 - roughness : roughness),
            .emissive = color_under(content, slot::emissive, vector(shader.emissive, 0),
                                    in_unit_range(emissive_weight)),
            .emissive_strength = static_cast<float>(std::max(1.0, emissive_weight))};
}

/// What 3ds Max's glTF material states outright.
void read_gltf_switches(const Properties& properties, MaterialContent& content) {
    const int mode = properties.choice("3dsMax|main|alphaMode");
    auto* pbr = std::get_if<PbrMaterialContent>(&content.shading);
    if (mode == 0 || pbr == nullptr) return;
    content.alpha_mode = mode == 2   ? AlphaMode::mask
                         : mode == 3 ? AlphaMode::blend
                                     : AlphaMode::opaque;
    content.alpha_cutoff = in_unit_range(properties.number("3dsMax|main|alphaCutoff", 0.5));
    content.double_sided = properties.flag("3dsMax|main|DoubleSided");
    content.unlit = properties.flag("3dsMax|extension|unlit");
    content.normal_scale = static_cast<float>(properties.number("3dsMax|main|normal", 1));
    pbr->occlusion_strength = in_unit_range(properties.number("3dsMax|main|ambientOcclusion", 1));
    const Property* color = properties.find("3dsMax|main|baseColor");
    const bool is_textured = content.textures.contains(slot::base_color);
    if (mode != 1 && !is_textured && color != nullptr && color->number_count == 4) {
        pbr->base_color.a = in_unit_range(color->numbers[3]);
    }
}

/// An image that drives both colour and transparency has the opacity in its alpha.
void merge_opacity_into_color(MaterialContent& content) {
    const auto color = content.textures.find(slot::base_color);
    const auto opacity = content.textures.find(slot::opacity);
    if (color != content.textures.end() && opacity != content.textures.end() &&
        color->second.file == opacity->second.file) {
        content.textures.erase(opacity);
    }
}

}  // namespace

std::optional<TextureSlot> slot_for(const Object& material, std::string_view property,
                                    const Object& texture, const Document& document) {
    if (is_switched_off(material.properties, property)) return std::nullopt;
    std::string_view name = property.substr(property.rfind('|') + 1);
    if (is_principled(document) && name == "ReflectionFactor") name = "metalness";
    if (is_principled(document) && name == "ShininessExponent") name = "roughness_map";
    // 3ds Max feeds a normal map into the bump slot through a node of its own.
    const auto is_normal_input = [](const Connection& input) {
        return input.property.ends_with("|normal_map");
    };
    if (std::ranges::any_of(texture.sources, is_normal_input)) name = "NormalMap";

    const std::string word = join(" ", name, " ");
    for (const SlotRule& rule : slot_rules) {
        if (!rule.properties.contains(word)) continue;
        const bool is_gloss = rule.slot == slot::roughness && holds_glossiness(material.properties);
        return TextureSlot{is_gloss ? "glossiness" : std::string(rule.slot), rule.usage};
    }
    const auto mentions = [&](std::string_view part) { return name.contains(part); };
    const bool is_color = (mentions("Color") || mentions("color")) && !mentions("Displacement");
    return TextureSlot{material.record->decode(name), mentions("Normal") ? TextureUsage::normal
                                                      : is_color         ? TextureUsage::color
                                                                         : TextureUsage::data};
}

void read_shading(const Object& material, const Document& document, MaterialContent& content) {
    const Properties& properties = material.properties;
    content.name = material.name;
    float alpha = 1;
    if (const PbrShader* shader = pbr_shader_of(properties);
        shader != nullptr || is_principled(document)) {
        const PbrMaterialContent pbr = shader != nullptr ? read_pbr(*shader, properties, content)
                                                         : read_principled(material, content);
        alpha = pbr.base_color.a;
        content.shading = pbr;
    } else {
        alpha = content.shading.emplace<BasicMaterialContent>(read_phong(material, content)).alpha;
    }
    if (alpha < 0.999F || content.textures.contains(slot::opacity) ||
        properties.flag("Maya|use_opacity_map")) {
        content.alpha_mode = AlphaMode::blend;
    }
    read_gltf_switches(properties, content);
    merge_opacity_into_color(content);

    for (const Property& property : properties.own()) {
        const bool is_of_shader = property.name.contains('|');
        if (property.is_user || is_of_shader) properties.pass_on(property, content.opaque_data);
    }
}

}  // namespace galley::pipeline::fbx
