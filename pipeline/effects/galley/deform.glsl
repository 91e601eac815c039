// Morphs and skins a vertex. The data lies in RGBA32F textures of any width, read row by row, since
// OpenGL ES 3.0 has no other store without a small limit.
#ifndef GALLEY_DEFORM
#define GALLEY_DEFORM

// Skinning matrices, as four columns each, and morph weights, four to a texel.
uniform sampler2D galley_pose;
// The model's morph deltas, two texels each: (position, target) and (normal, is last).
uniform sampler2D galley_deltas;

uniform GalleyDeformer {
    bool galley_skinned;
    // The texel at which the skin's matrices begin.
    uint galley_first_matrix;
    // The float, counted from the start of the pose, at which the morph's weights begin.
    uint galley_first_weight;
    uint galley_first_delta;
    // 0 for a mesh with no morph targets.
    uint galley_delta_count;
};

vec4 galley_texel(sampler2D data, uint index) {
    uint width = uint(textureSize(data, 0).x);
    return texelFetch(data, ivec2(index % width, index / width), 0);
}

void galley_morph(uint morph_row, inout vec3 position, inout vec3 normal) {
    for (uint row = morph_row; row < galley_delta_count; ++row) {
        vec4 moved = galley_texel(galley_deltas, 2u * (galley_first_delta + row));
        vec4 turned = galley_texel(galley_deltas, 2u * (galley_first_delta + row) + 1u);
        uint at = galley_first_weight + uint(moved.w);
        float weight = galley_texel(galley_pose, at / 4u)[at % 4u];
        position += weight * moved.xyz;
        normal += weight * turned.xyz;
        if (turned.w != 0.0) break;
    }
}

// Four joints' share of the matrix into model space. For eight, add the results of both sets.
mat4 galley_skin(uvec4 joints, vec4 weights) {
    mat4 sum = mat4(0.0);
    for (int i = 0; i < 4; ++i) {
        if (weights[i] == 0.0) continue;
        uint at = galley_first_matrix + 4u * joints[i];
        sum += weights[i] * mat4(galley_texel(galley_pose, at), galley_texel(galley_pose, at + 1u),
                                 galley_texel(galley_pose, at + 2u), galley_texel(galley_pose, at + 3u));
    }
    return sum;
}

#endif
