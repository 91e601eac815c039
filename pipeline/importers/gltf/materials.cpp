#include "importers/gltf/materials.hpp"

#include "importers/gltf/data_uri.hpp"
#include "importers/gltf/properties.hpp"

#include <fmt/core.h>

namespace galley::pipeline::gltf {

namespace {

constexpr std::string_view specular_glossiness = "KHR_materials_pbrSpecularGlossiness";

template <class Vector>
void read_vector(const Json& json, Vector& vector) {
    json.read_numbers({reinterpret_cast<float*>(&vector), sizeof vector / 4});
}

format::Wrap wrap_of(const Json& json) {
    switch (json.whole(0)) {
        case 33071: return format::Wrap::clamp;
        case 33648: return format::Wrap::mirror;
        default: return format::Wrap::repeat;
    }
}

Sampler read_sampler(const Json& json) {
    using format::Filter;
    using format::MipFilter;
    constexpr std::uint64_t nearest = 9728, linear = 9729, nearest_mip_nearest = 9984,
                            linear_mip_nearest = 9985, nearest_mip_linear = 9986;
    Sampler sampler{.wrap_u = wrap_of(json["wrapS"]), .wrap_v = wrap_of(json["wrapT"])};
    if (json["magFilter"].whole(0) == nearest) sampler.mag_filter = Filter::nearest;
    const std::uint64_t min = json["minFilter"].whole(0);
    if (min == nearest || min == nearest_mip_nearest || min == nearest_mip_linear) {
        sampler.min_filter = Filter::nearest;
    }
    if (min == nearest || min == linear) sampler.mip_filter = MipFilter::none;
    if (min == nearest_mip_nearest || min == linear_mip_nearest) {
        sampler.mip_filter = MipFilter::nearest;
    }
    return sampler;
}

AlphaMode read_alpha_mode(const Json& json) {
    const std::string_view mode = json.text("OPAQUE");
    if (mode == "MASK") return AlphaMode::mask;
    if (mode == "BLEND") return AlphaMode::blend;
    if (mode != "OPAQUE") json.fail("must be OPAQUE, MASK or BLEND");
    return AlphaMode::opaque;
}

/// `clearcoatNormalTexture` goes in `clearcoat_normal`.
std::string slot_for(std::string_view field) {
    if (field == "diffuseTexture") return std::string(slot::base_color);
    // The stock slot `specular` holds a colour.
    if (field == "specularTexture") return "specular_strength";
    std::string name;
    for (const char c : field.substr(0, field.rfind("Texture"))) {
        name += c >= 'A' && c <= 'Z' ? std::string{'_', static_cast<char>(c - 'A' + 'a')}
                                     : std::string{c};
    }
    return name;
}

TextureUsage usage_for(std::string_view slot_name) {
    if (slot_name.ends_with("normal")) return TextureUsage::normal;
    if (slot_name.ends_with("color") || slot_name == "specular_glossiness") {
        return TextureUsage::color;
    }
    return TextureUsage::data;
}

}  // namespace

Materials::Materials(const Document& document, SceneContent& scene)
    : document_(document),
      scene_(scene),
      materials_(document.root()["materials"].items()),
      textures_(document.root()["textures"].items()),
      images_(document.root()["images"].items()),
      samplers_(document.root()["samplers"].items()),
      ids_(materials_.size()),
      loaded_images_(images_.size()) {}

std::optional<MaterialId> Materials::use(const Json& index) {
    if (!index) return std::nullopt;
    std::optional<MaterialId>& id = ids_[index.index(ids_.size())];
    if (!id) id = scene_.add(read(index.in(materials_)));
    return id;
}

MaterialContent Materials::read(const Json& json) {
    MaterialContent material{.name = std::string(json["name"].text("")),
                             .shading = PbrMaterialContent(),
                             .alpha_mode = read_alpha_mode(json["alphaMode"]),
                             .alpha_cutoff = json["alphaCutoff"].number(0.5F),
                             .normal_scale = json["normalTexture"]["scale"].number(1),
                             .double_sided = json["doubleSided"].flag(false)};
    auto& pbr = std::get<PbrMaterialContent>(material.shading);
    // Beside specular and glossiness, these are only a fallback for readers without them.
    const Json values = json.extension(specular_glossiness) ? Json() : json["pbrMetallicRoughness"];
    read_vector(values["baseColorFactor"], pbr.base_color);
    pbr.metallic = values["metallicFactor"].number(1);
    pbr.roughness = values["roughnessFactor"].number(1);
    read_vector(json["emissiveFactor"], pbr.emissive);
    pbr.occlusion_strength = json["occlusionTexture"]["strength"].number(1);

    using enum TextureUsage;
    add_texture(material, slot::base_color, color, values["baseColorTexture"]);
    add_texture(material, slot::metallic_roughness, data, values["metallicRoughnessTexture"]);
    add_texture(material, slot::normal, normal, json["normalTexture"]);
    add_texture(material, slot::occlusion, data, json["occlusionTexture"]);
    add_texture(material, slot::emissive, color, json["emissiveTexture"]);

    for (const Json& extension : json["extensions"].members()) read_extension(material, extension);
    add_extras(material.opaque_data, json);
    return material;
}

void Materials::read_extension(MaterialContent& material, const Json& extension) {
    auto& pbr = std::get<PbrMaterialContent>(material.shading);
    if (extension.key() == "KHR_materials_unlit") {
        material.unlit = true;
        return;
    }
    if (extension.key() == "KHR_materials_emissive_strength") {
        pbr.emissive_strength = extension["emissiveStrength"].number(1);
        return;
    }
    if (extension.key() == specular_glossiness) {
        read_vector(extension["diffuseFactor"], pbr.base_color);
        pbr.metallic = 0;
        pbr.roughness = 1 - extension["glossinessFactor"].number(1);
    }

    const std::string prefix = add_extension(material.opaque_data, extension);
    if (extension.type() != Json::Type::object) return;
    for (const Json& field : extension.members()) {
        if (!field.key().ends_with("Texture")) continue;
        const std::string key = prefix + std::string(field.key());
        material.opaque_data.erase(key);
        std::string name = slot_for(field.key());
        const TextureUsage usage = usage_for(name);
        if (name.empty() || material.textures.contains(name)) name = key;
        if (field.type() != Json::Type::object || !field["index"] ||
            !add_texture(material, name, usage, field)) {
            continue;
        }
        material.opaque_data[key] = name;
        if (const Json scale = field["scale"])
            material.opaque_data[key + ".scale"] = scale.number();
    }
}

bool Materials::add_texture(MaterialContent& material, std::string_view slot, TextureUsage usage,
                            const Json& info) {
    if (!info) return false;
    const Json texture = info["index"].in(textures_);
    Json source = texture.extension("EXT_texture_webp")["source"];
    if (!source) source = texture["source"];
    if (!source) source = texture.extension("MSFT_texture_dds")["source"];
    if (!source) {
        if (texture["extensions"].members().empty()) return false;
        texture.fail(fmt::format("has its image only in {}, which galley does not read",
                                 texture["extensions"].members()[0].key()));
    }

    TextureReference reference = image(source);
    reference.usage = usage;
    if (texture["sampler"]) reference.sampler = read_sampler(texture["sampler"].in(samplers_));
    const Json transform = info.extension("KHR_texture_transform");
    transform["offset"].read_numbers(reference.transform.offset);
    transform["scale"].read_numbers(reference.transform.scale);
    reference.transform.rotation = transform["rotation"].number(0);
    const Json uv_set = transform["texCoord"] ? transform["texCoord"] : info["texCoord"];
    if (uv_set) reference.uv_set = static_cast<std::uint32_t>(uv_set.index(256));
    material.textures[std::string(slot)] = std::move(reference);
    return true;
}

const TextureReference& Materials::image(const Json& index) {
    const std::size_t number = index.index(images_.size());
    std::optional<TextureReference>& loaded = loaded_images_[number];
    if (loaded) return *loaded;

    const Json& json = images_[number];
    std::optional<Bytes> bytes;
    if (json["bufferView"]) {
        const ByteRange& range = document_.view(json["bufferView"]).bytes;
        document_.account_for(range.size());
        range.copy_to(bytes.emplace(range.size()));
    } else {
        bytes = decode_data_uri(json["uri"]);
    }
    if (bytes) {
        return loaded.emplace(
            TextureReference{.file = FileReference{.written = fmt::format("images[{}]", number)},
                             .embedded = std::make_shared<const Bytes>(std::move(*bytes))});
    }
    return loaded.emplace(
        TextureReference{.file = FileReference{.written = std::string(json["uri"].text()),
                                               .syntax = PathSyntax::uri}});
}

}  // namespace galley::pipeline::gltf
