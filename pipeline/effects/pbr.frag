#version 450
// glTF's metallic-roughness model under three lights and a two-colour environment.
#include "surface.glsl"

uniform sampler2D metallic_roughness;
uniform sampler2D metallic;
uniform sampler2D roughness;

vec3 fresnel(vec3 head_on, vec3 grazing, float cosine) {
    return mix(head_on, grazing, pow(clamp(1.0 - cosine, 0.0, 1.0), 5.0));
}

// GGX with height-correlated Smith visibility, times pi as the lights' colours are.
float specular_lobe(float alpha, float n_h, float n_l, float n_v) {
    float a2 = alpha * alpha;
    float spread = n_h * n_h * (a2 - 1.0) + 1.0;
    float masking = n_l * sqrt(n_v * n_v * (1.0 - a2) + a2) + n_v * sqrt(n_l * n_l * (1.0 - a2) + a2);
    return 0.5 * a2 / max(spread * spread * masking, 1e-12);
}

void main() {
    vec4 color = surface_color();
    vec4 both = sample_slot(metallic_roughness, material.metallic_roughness_mapping);
    float metal = material.metallic * both.b * sample_slot(metallic, material.metallic_mapping).r;
    float rough = material.roughness * both.g * sample_slot(roughness, material.roughness_mapping).r;
    metal = clamp(metal, 0.0, 1.0);
    rough = clamp(rough, 0.06, 1.0);

    vec3 n = surface_normal();
    vec3 view = normalize(frame.eye - world_position);
    float n_v = max(abs(dot(n, view)), 1e-4);
    vec3 diffuse = color.rgb * (1.0 - metal);
    vec3 head_on = mix(vec3(0.04), color.rgb, metal);

    vec3 mirrored = fresnel(head_on, max(head_on, 1.0 - rough), n_v);
    vec3 reflected = ambient_visibility() * (diffuse * (1.0 - mirrored) * surroundings(n, 1.0) +
                                             mirrored * surroundings(reflect(-view, n), rough));
    for (int i = 0; i < 3; ++i) {
        vec3 light = frame.light_directions[i];
        float n_l = dot(n, light);
        if (n_l <= 0.0) continue;
        vec3 halfway = normalize(light + view);
        vec3 share = fresnel(head_on, vec3(1.0), dot(view, halfway));
        float lobe = specular_lobe(rough * rough, clamp(dot(n, halfway), 0.0, 1.0), n_l, n_v);
        reflected += frame.light_colors[i] * n_l * (diffuse * (1.0 - share) + share * lobe);
    }
    write_fragment(color, reflected);
}
