// A model's materials. Colours are linear.
#pragma once

#include <galley/format/container.hpp>
#include <galley/format/property.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace galley::format {

enum class Wrap : std::uint8_t { repeat, clamp, mirror };
constexpr bool is_known(Wrap value) noexcept { return value <= Wrap::mirror; }

enum class Filter : std::uint8_t { nearest, linear };
constexpr bool is_known(Filter value) noexcept { return value <= Filter::linear; }

enum class MipFilter : std::uint8_t { none, nearest, linear };
constexpr bool is_known(MipFilter value) noexcept { return value <= MipFilter::linear; }

struct Sampler {
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    Filter mag_filter = Filter::linear;
    Filter min_filter = Filter::linear;
    MipFilter mip_filter = MipFilter::linear;

    bool operator==(const Sampler&) const = default;
    void serialize(auto& archive) { archive(wrap_u, wrap_v, mag_filter, min_filter, mip_filter); }
};

/// As in KHR_texture_transform: scale, then rotate (radians), then offset.
struct TextureTransform {
    std::array<float, 2> offset{0, 0};
    float rotation = 0;
    std::array<float, 2> scale{1, 1};

    bool operator==(const TextureTransform&) const = default;
    void serialize(auto& archive) { archive(offset, rotation, scale); }
};

/// The stock texture slots. A source's other maps, and an effect's, keep their own names.
namespace slot {
/// Also a basic material's diffuse texture.
inline constexpr std::string_view base_color = "base_color";
/// Roughness in green, metalness in blue.
inline constexpr std::string_view metallic_roughness = "metallic_roughness";
inline constexpr std::string_view normal = "normal";
inline constexpr std::string_view occlusion = "occlusion";
inline constexpr std::string_view emissive = "emissive";
inline constexpr std::string_view specular = "specular";
inline constexpr std::string_view opacity = "opacity";
inline constexpr std::string_view height = "height";
inline constexpr std::string_view roughness = "roughness";
inline constexpr std::string_view metallic = "metallic";
}  // namespace slot

struct MaterialTexture {
    std::string_view slot;
    /// Into the file's references.
    std::uint32_t reference = 0;
    /// 0 for the channel `uv0`, and so on.
    std::uint32_t uv_set = 0;
    Sampler sampler;
    TextureTransform transform;

    void serialize(auto& archive) { archive(slot, reference, uv_set, sampler, transform); }
};

/// Which of a material's values its source gave.
enum class Shading : std::uint8_t { basic, pbr };
constexpr bool is_known(Shading value) noexcept { return value <= Shading::pbr; }

enum class AlphaMode : std::uint8_t { opaque, mask, blend };
constexpr bool is_known(AlphaMode value) noexcept { return value <= AlphaMode::blend; }

struct Material {
    std::string_view name;
    Shading shading = Shading::basic;
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5F;
    bool double_sided = false;
    bool unlit = false;
    /// Whether the channel `color0`, where a mesh has it, multiplies the base colour.
    bool vertex_color = true;
    /// For `Shading::basic`, the diffuse colour and the alpha.
    std::array<float, 4> base_color{1, 1, 1, 1};
    std::array<float, 3> emissive{};
    float emissive_strength = 1;
    float normal_scale = 1;

    // Shading::basic
    std::array<float, 3> specular{};
    float specular_power = 16;

    // Shading::pbr
    float metallic = 0;
    float roughness = 1;
    float occlusion_strength = 1;

    std::span<const MaterialTexture> textures;
    /// Into the file's references, or `no_index`.
    std::uint32_t effect = no_index;
    std::span<const Property> effect_parameters;
    std::span<const Property> opaque_data;

    void serialize(auto& archive) {
        archive(name, shading, alpha_mode, alpha_cutoff, double_sided, unlit, vertex_color,
                base_color, emissive, emissive_strength, normal_scale, specular, specular_power,
                metallic, roughness, occlusion_strength, textures, effect, effect_parameters,
                opaque_data);
    }
};

struct MaterialSection {
    static constexpr Tag tag = make_tag("MATS");
    std::span<const Material> materials;

    void serialize(auto& archive) { archive(materials); }
};

}  // namespace galley::format
