#include "export/glb/materials.hpp"

#include "export/glb/opaque_data.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

namespace galley::exporting::glb {
namespace {

namespace slot = format::slot;

float unit(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

Json describe_sampler(const format::Sampler& sampler) {
    // OpenGL's numbers, in the order of galley's enums.
    constexpr std::array wraps{10497, 33071, 33648};
    constexpr std::array nearest_by_mip_filter{9728, 9984, 9986};
    const auto at = [](const auto& table, auto key) {
        return table.at(static_cast<std::size_t>(key));
    };
    const auto filter = [&](format::Filter within, format::MipFilter between) {
        return at(nearest_by_mip_filter, between) + (within == format::Filter::linear ? 1 : 0);
    };
    return {{"magFilter", filter(sampler.mag_filter, format::MipFilter::none)},
            {"minFilter", filter(sampler.min_filter, sampler.mip_filter)},
            {"wrapS", at(wraps, sampler.wrap_u)},
            {"wrapT", at(wraps, sampler.wrap_v)}};
}

class MaterialWriter {
public:
    MaterialWriter(Document& document, const Model& model, std::span<const std::string> images)
        : document_(document), model_(model), images_(images), image_indices_(images.size()) {}

    void add(const Material& material) {
        const format::Material& values = *material.values;
        std::set<std::string_view> placed;
        const DescribeTexture texture_in = [&](std::string_view name) {
            const MaterialTexture* texture = material.find_texture(name);
            if (!texture) return Json();
            placed.insert(texture->values->slot);
            return describe_texture(*texture->values);
        };
        const auto put = [&](Json& owner, const char* key, std::string_view name) {
            Json info = texture_in(name);
            return info.is_null() ? nullptr : &(owner[key] = std::move(info));
        };

        Json json = describe_values(values);
        put(json["pbrMetallicRoughness"], "baseColorTexture", slot::base_color);
        put(json["pbrMetallicRoughness"], "metallicRoughnessTexture", slot::metallic_roughness);
        put(json, "emissiveTexture", slot::emissive);
        if (Json* info = put(json, "normalTexture", slot::normal)) {
            (*info)["scale"] = number(values.normal_scale);
        }
        if (Json* info = put(json, "occlusionTexture", slot::occlusion)) {
            (*info)["strength"] = number(unit(values.occlusion_strength));
        }
        add_material_data(document_, json, values.opaque_data, texture_in);

        for (const format::MaterialTexture& texture : values.textures) {
            if (placed.contains(texture.slot)) continue;
            Json& extras = json["extras"];
            if (!extras.is_null() && !extras.is_object()) extras = Json{{"extras", extras}};
            extras[std::string(texture.slot) + "_texture"] = describe_texture(texture);
        }
        document_.add("materials", std::move(json));
    }

private:
    Json describe_values(const format::Material& values) {
        const bool is_pbr = values.shading == format::Shading::pbr;
        // A Blinn-Phong highlight is as wide as a microfacet one whose squared roughness is this.
        const float alpha = std::sqrt(2 / (std::max(values.specular_power, 0.0F) + 2));
        std::array base_color = values.base_color;
        std::ranges::transform(base_color, base_color.begin(), unit);
        Json json{
            {"name", values.name},
            {"pbrMetallicRoughness",
             {{"baseColorFactor", numbers(base_color)},
              {"metallicFactor", number(is_pbr ? unit(values.metallic) : 0)},
              {"roughnessFactor", number(unit(is_pbr ? values.roughness : std::sqrt(alpha)))}}}};

        const float brightest = std::max(1.0F, std::ranges::max(values.emissive));
        std::array emissive = values.emissive;
        for (float& value : emissive) value = unit(value / brightest);
        if (emissive != std::array<float, 3>{}) json["emissiveFactor"] = numbers(emissive);
        if (const float strength = values.emissive_strength * brightest; strength != 1) {
            document_.extension(json, "KHR_materials_emissive_strength")["emissiveStrength"] =
                number(std::max(0.0F, strength));
        }

        if (values.alpha_mode == format::AlphaMode::blend) json["alphaMode"] = "BLEND";
        if (values.alpha_mode == format::AlphaMode::mask) {
            json["alphaMode"] = "MASK";
            json["alphaCutoff"] = number(std::max(0.0F, values.alpha_cutoff));
        }
        if (values.double_sided) json["doubleSided"] = true;
        if (values.unlit) document_.extension(json, "KHR_materials_unlit");
        return json;
    }

    Json describe_texture(const format::MaterialTexture& texture) {
        const std::size_t sampler = add_once("samplers", describe_sampler(texture.sampler));
        const std::size_t image = image_of(texture.reference);
        Json info{{"index", add_once("textures", {{"sampler", sampler}, {"source", image}})}};
        if (texture.uv_set != 0) info["texCoord"] = texture.uv_set;
        if (texture.transform != format::TextureTransform{}) {
            document_.extension(info, "KHR_texture_transform") = {
                {"offset", numbers(texture.transform.offset)},
                {"rotation", number(texture.transform.rotation)},
                {"scale", numbers(texture.transform.scale)}};
        }
        return info;
    }

    std::size_t image_of(std::uint32_t reference) {
        std::optional<std::size_t>& index = image_indices_[reference];
        if (!index) {
            const std::size_t view =
                document_.add_view(std::as_bytes(std::span(images_[reference])));
            index = document_.add("images", {{"name", model_.references()[reference].name},
                                             {"mimeType", "image/png"},
                                             {"bufferView", view}});
        }
        return *index;
    }

    std::size_t add_once(const char* array, const Json& item) {
        const auto [entry, is_new] = added_.try_emplace(array + to_text(item));
        if (is_new) entry->second = document_.add(array, item);
        return entry->second;
    }

    Document& document_;
    const Model& model_;
    std::span<const std::string> images_;
    std::vector<std::optional<std::size_t>> image_indices_;
    std::map<std::string, std::size_t> added_;
};

}  // namespace

void add_materials(Document& document, const Model& model, std::span<const std::string> images) {
    MaterialWriter writer(document, model, images);
    for (const Material& material : model.materials()) writer.add(material);
}

}  // namespace galley::exporting::glb
