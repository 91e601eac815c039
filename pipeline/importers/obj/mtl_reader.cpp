#include "importers/obj/mtl_reader.hpp"

#include <galley/pipeline/content_error.hpp>
#include <galley/pipeline/text.hpp>

#include "importers/obj/line_scanner.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace galley::pipeline::obj {

namespace {

struct MapKind {
    std::string_view keyword;
    std::string_view slot;
    TextureUsage usage;
};

/// Where a bump map waits until the material is known to have no normal map besides.
constexpr std::string_view bump_slot = "bump";

constexpr auto map_kinds = std::to_array<MapKind>({
    {"map_kd", slot::base_color, TextureUsage::color},
    {"map_ks", slot::specular, TextureUsage::color},
    {"map_ke", slot::emissive, TextureUsage::color},
    {"map_ka", "ambient", TextureUsage::color},
    {"map_ns", "specular_power", TextureUsage::data},
    {"map_d", slot::opacity, TextureUsage::data},
    {"map_pr", slot::roughness, TextureUsage::data},
    {"map_pm", slot::metallic, TextureUsage::data},
    {"map_ps", "sheen", TextureUsage::data},
    {"map_ao", slot::occlusion, TextureUsage::data},
    {"norm", slot::normal, TextureUsage::normal},
    {"map_kn", slot::normal, TextureUsage::normal},
    {"map_normal", slot::normal, TextureUsage::normal},
    {"bump", bump_slot, TextureUsage::normal},
    {"map_bump", bump_slot, TextureUsage::normal},
    {"disp", slot::height, TextureUsage::data},
    {"map_disp", slot::height, TextureUsage::data},
    {"decal", "decal", TextureUsage::color},
    {"refl", "reflection", TextureUsage::color},
    {"map_refl", "reflection", TextureUsage::color},
});

/// Numbers that no stock effect reads, and their keys in the opaque data.
constexpr auto passed_on = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"ni", "mtl.Ni"},
    {"illum", "mtl.illum"},
    {"ps", "mtl.Ps"},
    {"pc", "mtl.Pc"},
    {"pcr", "mtl.Pcr"},
    {"aniso", "mtl.aniso"},
    {"anisor", "mtl.anisor"},
});

/// What one `newmtl` states.
struct Definition {
    MaterialContent material;
    std::optional<glm::vec3> diffuse, specular, emissive;
    std::optional<float> specular_power, dissolve, transparency, roughness, metallic;
};

float finite_number(LineScanner& text) {
    const float value = text.number();
    if (!std::isfinite(value)) text.fail("the number is not finite");
    return value;
}

/// One number stands for a grey.
std::optional<glm::vec3> read_color(LineScanner& text) {
    LineScanner ahead = text;
    const std::string_view space = ahead.word();
    if (space == "spectral" || space.empty()) return std::nullopt;
    if (space == "xyz") text = ahead;
    glm::vec3 color(finite_number(text));
    if (text.more()) {
        color.g = finite_number(text);
        color.b = finite_number(text);
    }
    if (space != "xyz") return color;
    return glm::vec3(3.2406F, -0.9689F, 0.0557F) * color.x +
           glm::vec3(-1.5372F, 1.8758F, -0.2040F) * color.y +
           glm::vec3(-0.4986F, 0.0415F, 1.0570F) * color.z;
}

/// One to three numbers, of which a 2D image needs two.
std::array<float, 2> read_option_numbers(LineScanner& text, float fallback) {
    std::array<float, 3> values{finite_number(text), fallback, fallback};
    for (std::size_t i = 1; i < values.size() && text.more(); ++i) {
        const LineScanner before = text;
        const std::optional<float> value = text.try_number();
        if (!value || !std::isfinite(*value)) {
            text = before;
            // Else a number with a decimal comma would pass for the start of the file's name.
            if (LineScanner(text).word().find_first_not_of("0123456789+-,") ==
                std::string_view::npos) {
                text.fail_at_number();
            }
            break;
        }
        values[i] = *value;
    }
    return {values[0], values[1]};
}

/// Reads the next word and its values, if it is an option.
bool read_map_option(LineScanner& text, TextureReference& texture, float& bump_scale) {
    LineScanner ahead = text;
    const std::string option = ascii_lower(ahead.word());
    if (option == "-o") {
        texture.transform.offset = read_option_numbers(ahead, 0);
    } else if (option == "-s") {
        texture.transform.scale = read_option_numbers(ahead, 1);
    } else if (option == "-t" || option == "-mm") {
        read_option_numbers(ahead, 0);
    } else if (option == "-bm") {
        bump_scale = finite_number(ahead);
    } else if (option == "-clamp") {
        const bool clamps = ascii_lower(ahead.word()) == "on";
        texture.sampler.wrap_u = clamps ? format::Wrap::clamp : format::Wrap::repeat;
        texture.sampler.wrap_v = texture.sampler.wrap_u;
    } else if (option == "-blendu" || option == "-blendv" || option == "-cc" ||
               option == "-boost" || option == "-texres" || option == "-imfchan" ||
               option == "-type" || option == "-colorspace") {
        ahead.word();
    } else {
        return false;
    }
    text = ahead;
    return true;
}

void read_map(LineScanner& text, const MapKind& kind, const std::string& file,
              MaterialContent& material) {
    TextureReference texture{.usage = kind.usage};
    float bump_scale = 1;
    while (read_map_option(text, texture, bump_scale)) {
    }
    std::string path = text.name();
    // Maya writes this option after the name.
    if (const std::size_t option = path.rfind(" -bm "); option != std::string::npos) {
        fast_float::from_chars(path.data() + option + 5, path.data() + path.size(), bump_scale);
        path.resize(option);
    }
    if (path.empty() || path == ".") return;

    texture.file = {.written = std::move(path), .from = file};
    // The options apply to UVs with their origin at the bottom left.
    texture.transform.offset[1] = 1 - texture.transform.scale[1] - texture.transform.offset[1];
    if (kind.usage == TextureUsage::normal && std::isfinite(bump_scale) &&
        (kind.slot == slot::normal || !material.textures.contains(slot::normal))) {
        material.normal_scale = bump_scale;
    }
    material.textures[std::string(kind.slot)] = std::move(texture);
}

void read_statement(LineScanner& text, std::string_view keyword, const std::string& file,
                    Definition& definition) {
    if (keyword == "kd") {
        definition.diffuse = read_color(text);
    } else if (keyword == "ks") {
        definition.specular = read_color(text);
    } else if (keyword == "ke") {
        definition.emissive = read_color(text);
    } else if (keyword == "ns") {
        definition.specular_power = finite_number(text);
    } else if (keyword == "d") {
        if (LineScanner ahead = text; ahead.word() == "-halo") text = ahead;
        definition.dissolve = finite_number(text);
    } else if (keyword == "tr") {
        definition.transparency = finite_number(text);
    } else if (keyword == "pr") {
        definition.roughness = finite_number(text);
    } else if (keyword == "pm") {
        definition.metallic = finite_number(text);
    }
    for (const MapKind& kind : map_kinds) {
        if (keyword == kind.keyword) read_map(text, kind, file, definition.material);
    }
    for (const auto& [spelling, key] : passed_on) {
        if (keyword != spelling) continue;
        definition.material.opaque_data[std::string(key)] = double{finite_number(text)};
    }
}

void settle_slots(MaterialContent& material) {
    auto& textures = material.textures;
    // Most exporters name a normal map as a bump map.
    if (auto bump = textures.extract(std::string(bump_slot))) {
        const bool is_height = textures.contains(slot::normal);
        bump.key() = is_height ? slot::height : slot::normal;
        if (is_height) bump.mapped().usage = TextureUsage::data;
        textures.insert(std::move(bump));
    }
    const auto color = textures.find(slot::base_color);
    if (color == textures.end()) return;
    // The colour map, named again, stands for its own alpha, or for nothing.
    for (const std::string_view name : {slot::opacity, std::string_view("ambient")}) {
        const auto found = textures.find(name);
        if (found != textures.end() && found->second.file == color->second.file) {
            textures.erase(found);
        }
    }
}

MaterialContent finish(Definition definition) {
    MaterialContent& material = definition.material;
    const auto has_map = [&](std::string_view name) { return material.textures.contains(name); };
    // A map multiplies its colour, but exporters write black for a colour that a map replaces.
    const auto color = [&](const std::optional<glm::vec3>& given, std::string_view name,
                           float fallback) {
        if (has_map(name) && given.value_or(glm::vec3(0)) == glm::vec3(0)) return glm::vec3(1);
        return given.value_or(glm::vec3(fallback));
    };
    const glm::vec3 diffuse = color(definition.diffuse, slot::base_color, 1);
    const glm::vec3 emissive = color(definition.emissive, slot::emissive, 0);
    const float alpha = std::clamp(
        definition.dissolve.value_or(1 - definition.transparency.value_or(0)), 0.0F, 1.0F);
    if (alpha < 1 || has_map(slot::opacity)) material.alpha_mode = AlphaMode::blend;

    if (definition.roughness || definition.metallic || has_map(slot::roughness) ||
        has_map(slot::metallic)) {
        material.shading = PbrMaterialContent{
            .base_color = glm::vec4(diffuse, alpha),
            .metallic = has_map(slot::metallic) ? 1 : definition.metallic.value_or(0),
            .roughness = has_map(slot::roughness) ? 1 : definition.roughness.value_or(1),
            .emissive = emissive};
    } else {
        material.shading = BasicMaterialContent{
            .diffuse = diffuse,
            .alpha = alpha,
            .emissive = emissive,
            .specular = color(definition.specular, slot::specular, 0),
            .specular_power = std::max(1.0F, definition.specular_power.value_or(16))};
    }
    settle_slots(material);
    return std::move(material);
}

std::vector<MaterialContent> read_materials(LineScanner text, const std::string& file) {
    std::vector<Definition> definitions;
    for (; !text.at_end(); text.next_line()) {
        const std::string keyword = ascii_lower(text.word());
        if (keyword == "newmtl") {
            definitions.emplace_back().material.name = text.name();
        } else if (!definitions.empty() && text.more()) {
            read_statement(text, keyword, file, definitions.back());
        }
    }
    std::vector<MaterialContent> materials;
    materials.reserve(definitions.size());
    for (Definition& definition : definitions) materials.push_back(finish(std::move(definition)));
    return materials;
}

}  // namespace

std::vector<MaterialContent> read_mtl(const SourceFile& source) {
    std::string text(as_text(source.read_all()));
    refuse_utf16(text, source.name());
    text += closing_line_ends;
    try {
        return read_materials(LineScanner(text), source.name());
    } catch (const ContentError& error) {
        throw ContentError({.file = source.name(), .line = error.identity().line}, error.what());
    }
}

}  // namespace galley::pipeline::obj
