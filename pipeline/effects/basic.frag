#version 450
// Lambert and Blinn-Phong under three lights, as in XNA's basic effect.
#include "surface.glsl"

uniform sampler2D specular;

void main() {
    vec4 color = surface_color();
    vec3 n = surface_normal();
    vec3 view = normalize(frame.eye - world_position);

    vec3 diffuse = surroundings(n, 1.0) * ambient_visibility();
    vec3 highlight = vec3(0.0);
    for (int i = 0; i < 3; ++i) {
        vec3 light = frame.light_directions[i];
        vec3 incoming = frame.light_colors[i] * max(dot(n, light), 0.0);
        diffuse += incoming;
        highlight += incoming * pow(max(dot(n, normalize(light + view)), 1e-6),
                                    max(material.specular_power, 1.0));
    }
    vec3 shine = material.specular * sample_slot(specular, material.specular_mapping).rgb;
    write_fragment(color, color.rgb * diffuse + shine * highlight);
}
