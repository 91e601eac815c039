// Materials as sources describe them. Colours are linear.
#pragma once

#include <galley/format/material.hpp>
#include <galley/pipeline/array.hpp>
#include <galley/pipeline/file_reference.hpp>
#include <galley/pipeline/opaque_data.hpp>

#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>

namespace galley::pipeline {

using format::AlphaMode;
using format::Sampler;
using format::TextureTransform;
namespace slot = format::slot;

/// What an image's values mean.
enum class TextureUsage : std::uint8_t { color, data, normal };

struct TextureReference {
    /// Where the image is. For an embedded image it only serves messages.
    FileReference file;
    /// The bytes of an image file that the source holds itself.
    std::shared_ptr<const Bytes> embedded;
    TextureUsage usage = TextureUsage::color;
    std::uint32_t uv_set = 0;
    Sampler sampler;
    TextureTransform transform;

    bool operator==(const TextureReference&) const = default;
    void serialize(auto& archive) { archive(file, embedded, usage, uv_set, sampler, transform); }
};

/// The values of XNA's basic effect. Its texture is the slot `base_color`.
struct BasicMaterialContent {
    glm::vec3 diffuse{1};
    float alpha = 1;
    glm::vec3 emissive{0};
    glm::vec3 specular{0};
    float specular_power = 16;

    bool operator==(const BasicMaterialContent&) const = default;
    void serialize(auto& archive) { archive(diffuse, alpha, emissive, specular, specular_power); }
};

/// The values of glTF's metallic-roughness model.
struct PbrMaterialContent {
    glm::vec4 base_color{1};
    float metallic = 1;
    float roughness = 1;
    glm::vec3 emissive{0};
    float emissive_strength = 1;
    float occlusion_strength = 1;

    bool operator==(const PbrMaterialContent&) const = default;
    void serialize(auto& archive) {
        archive(base_color, metallic, roughness, emissive, emissive_strength, occlusion_strength);
    }
};

/// An effect to draw with. Its textures are the material's, matched by slot name.
struct EffectMaterialContent {
    FileReference effect;
    OpaqueData parameters;

    bool operator==(const EffectMaterialContent&) const = default;
    void serialize(auto& archive) { archive(effect, parameters); }
};

struct MaterialContent {
    std::string name;
    std::variant<BasicMaterialContent, PbrMaterialContent> shading;
    /// Adds to `shading`, whose values an effect may read too.
    std::optional<EffectMaterialContent> effect;
    /// By slot: one of `slot::`, or a name of the source's or the effect's own.
    std::map<std::string, TextureReference, std::less<>> textures;
    /// As the source states it. A texture's alpha alone never makes a material transparent.
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5F;
    float normal_scale = 1;
    bool double_sided = false;
    bool unlit = false;
    /// Whether the channel `color0`, where a mesh has it, multiplies the colour.
    bool vertex_color = true;
    OpaqueData opaque_data;

    bool operator==(const MaterialContent&) const = default;
    void serialize(auto& archive) {
        archive(name, shading, effect, textures, alpha_mode, alpha_cutoff, normal_scale,
                double_sided, unlit, vertex_color, opaque_data);
    }
};

}  // namespace galley::pipeline
