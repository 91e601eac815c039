// The camera and the lights. Colours are linear.
uniform Frame {
    mat4 view_projection;
    vec3 eye;
    // Unit vectors towards three distant lights, and the brightness of a white matt surface that
    // faces each.
    vec3 light_directions[3];
    vec3 light_colors[3];
    // The surroundings, above and below.
    vec3 sky_color;
    vec3 ground_color;
    // For a target that does not encode sRGB by itself.
    bool encode_srgb;
} frame;
