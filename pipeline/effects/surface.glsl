// What the basic and the PBR fragment shaders share.
#include "frame.glsl"

in vec3 world_position;
in vec3 world_normal;
in vec4 world_tangent;
in vec4 uv_sets;
in vec4 vertex_tint;

layout(location = 0) out vec4 fragment;

// A slot's mapping is two rows, (u, v, offset, UV set) and (u, v, offset, is filled).
uniform Material {
    vec4 base_color;
    vec3 emissive;
    float emissive_strength;
    vec3 specular;
    float specular_power;
    float metallic;
    float roughness;
    float occlusion_strength;
    float normal_scale;
    uint alpha_mode;
    float alpha_cutoff;
    bool unlit;
    bool vertex_color;
    mat2x4 base_color_mapping;
    mat2x4 opacity_mapping;
    mat2x4 normal_mapping;
    mat2x4 emissive_mapping;
    mat2x4 occlusion_mapping;
    mat2x4 specular_mapping;
    mat2x4 metallic_roughness_mapping;
    mat2x4 metallic_mapping;
    mat2x4 roughness_mapping;
} material;

uniform sampler2D base_color;
uniform sampler2D opacity;
uniform sampler2D normal;
uniform sampler2D emissive;
uniform sampler2D occlusion;

const uint alpha_mask = 1u;
const uint alpha_blend = 2u;

bool is_filled(mat2x4 mapping) { return mapping[1].w != 0.0; }

// White for an empty slot.
vec4 sample_slot(sampler2D map, mat2x4 mapping) {
    if (!is_filled(mapping)) return vec4(1.0);
    vec3 uv = vec3(mapping[0].w == 0.0 ? uv_sets.xy : uv_sets.zw, 1.0);
    return texture(map, vec2(dot(mapping[0].xyz, uv), dot(mapping[1].xyz, uv)));
}

vec4 surface_color() {
    vec4 color = material.base_color * sample_slot(base_color, material.base_color_mapping);
    if (material.vertex_color) color *= vertex_tint;
    // An opacity map is either grey, or white with an alpha channel.
    vec4 coverage = sample_slot(opacity, material.opacity_mapping);
    color.a *= coverage.r * coverage.a;
    return color;
}

vec3 surface_normal() {
    vec3 smooth_normal = normalize(world_normal);
    vec2 slope = sample_slot(normal, material.normal_mapping).rg * 2.0 - 1.0;
    vec3 result = smooth_normal;
    if (is_filled(material.normal_mapping)) {
        // A cooked normal map may have no blue channel.
        float height = sqrt(max(1.0 - dot(slope, slope), 1e-4));
        vec3 bitangent = cross(smooth_normal, world_tangent.xyz) * sign(world_tangent.w);
        slope *= material.normal_scale;
        result = normalize(slope.x * world_tangent.xyz + slope.y * bitangent + height * smooth_normal);
    }
    return gl_FrontFacing ? result : -result;
}

vec3 emitted_light() {
    return material.emissive * material.emissive_strength *
           sample_slot(emissive, material.emissive_mapping).rgb;
}

float ambient_visibility() {
    return mix(1.0, sample_slot(occlusion, material.occlusion_mapping).r, material.occlusion_strength);
}

// The mean of the surroundings in a cone about `direction`; a `spread` of 1 is a hemisphere.
vec3 surroundings(vec3 direction, float spread) {
    float horizon = mix(0.03, 1.3, spread);
    return mix(frame.ground_color, frame.sky_color, smoothstep(-horizon, horizon, direction.y));
}

// Leaves ordinary colours alone, and rolls highlights off towards white.
vec3 tone_map(vec3 color) {
    const float knee = 0.8;
    float peak = max(color.r, max(color.g, color.b));
    if (peak <= knee) return color;
    float excess = peak - knee;
    float mapped = knee + (1.0 - knee) * excess / (excess + 1.0 - knee);
    return mix(color * (mapped / peak), vec3(mapped), excess / (excess + 6.0));
}

vec3 to_srgb(vec3 linear) {
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}

// Discards last, so that every texture above is sampled by whole quads.
void write_fragment(vec4 color, vec3 reflected) {
    vec3 shown = max(material.unlit ? color.rgb : tone_map(reflected + emitted_light()), 0.0);
    if (material.alpha_mode == alpha_mask && color.a < material.alpha_cutoff) discard;
    fragment = vec4(frame.encode_srgb ? to_srgb(shown) : shown,
                    material.alpha_mode == alpha_blend ? color.a : 1.0);
}
