#include "writer/material_writer.hpp"

#include "writer/property_writer.hpp"

#include <galley/pipeline/write_section.hpp>

namespace galley::pipeline {

namespace {

std::array<float, 3> to_array(glm::vec3 color) { return {color.x, color.y, color.z}; }

void copy_shading(const BasicMaterialContent& basic, format::Material& cooked) {
    cooked.shading = format::Shading::basic;
    cooked.base_color = {basic.diffuse.x, basic.diffuse.y, basic.diffuse.z, basic.alpha};
    cooked.emissive = to_array(basic.emissive);
    cooked.specular = to_array(basic.specular);
    cooked.specular_power = basic.specular_power;
}

void copy_shading(const PbrMaterialContent& pbr, format::Material& cooked) {
    cooked.shading = format::Shading::pbr;
    cooked.base_color = {pbr.base_color.x, pbr.base_color.y, pbr.base_color.z, pbr.base_color.w};
    cooked.emissive = to_array(pbr.emissive);
    cooked.emissive_strength = pbr.emissive_strength;
    cooked.metallic = pbr.metallic;
    cooked.roughness = pbr.roughness;
    cooked.occlusion_strength = pbr.occlusion_strength;
}

std::span<const format::MaterialTexture> to_textures(const ModelMaterialContent& content,
                                                     CookedWriter& file) {
    std::vector<format::MaterialTexture> textures;
    textures.reserve(content.material.textures.size());
    for (const auto& [slot_name, texture] : content.material.textures) {
        textures.push_back(
            {slot_name,
             file.add_reference(content.texture_assets.at(slot_name), format::texture_kind),
             texture.uv_set, texture.sampler, texture.transform});
    }
    return file.keep(std::move(textures));
}

format::Material to_material(const ModelMaterialContent& content, CookedWriter& file) {
    const MaterialContent& material = content.material;
    format::Material cooked{.name = material.name,
                            .alpha_mode = material.alpha_mode,
                            .alpha_cutoff = material.alpha_cutoff,
                            .double_sided = material.double_sided,
                            .unlit = material.unlit,
                            .vertex_color = material.vertex_color,
                            .normal_scale = material.normal_scale,
                            .textures = to_textures(content, file),
                            .opaque_data = to_properties(material.opaque_data, file)};
    std::visit([&](const auto& shading) { copy_shading(shading, cooked); }, material.shading);
    if (material.effect) {
        cooked.effect = file.add_reference(content.effect_asset, format::effect_kind);
        cooked.effect_parameters = to_properties(material.effect->parameters, file);
    }
    return cooked;
}

}  // namespace

void write_materials(std::span<const ModelMaterialContent> materials, CookedWriter& file) {
    std::vector<format::Material> cooked;
    cooked.reserve(materials.size());
    for (const ModelMaterialContent& material : materials)
        cooked.push_back(to_material(material, file));
    write_section(file, format::MaterialSection{cooked});
}

}  // namespace galley::pipeline
