#version 450
#include <galley/vertex.glsl>
#include "frame.glsl"

uniform Bone {
    // The mesh's bone in model space. A skinned mesh follows its joints instead.
    mat4 bone_transform;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv0;
layout(location = 4) in vec2 uv1;
layout(location = 5) in vec4 color0;
layout(location = 6) in mat4 instance_world;

#ifdef DEFORMED
#include <galley/deform.glsl>
layout(location = 10) in uvec4 joints0;
layout(location = 11) in vec4 weights0;
layout(location = 12) in uvec4 joints1;
layout(location = 13) in vec4 weights1;
layout(location = 14) in uint morph_row;
#endif

out vec3 world_position;
out vec3 world_normal;
out vec4 world_tangent;
out vec4 uv_sets;
out vec4 vertex_tint;

// Scales first, since the square of a tiny model's cofactors is lost to underflow.
vec3 unit_or_zero(vec3 direction) {
    float largest = max(abs(direction.x), max(abs(direction.y), abs(direction.z)));
    return largest > 0.0 ? normalize(direction / largest) : vec3(0.0);
}

void main() {
    vec3 local_position = galley_decode_position(position);
    vec3 local_normal = normal;
    mat4 to_model = bone_transform;
#ifdef DEFORMED
    galley_morph(morph_row, local_position, local_normal);
    if (galley_skinned) to_model = galley_skin(joints0, weights0) + galley_skin(joints1, weights1);
#endif

    mat3 linear = mat3(instance_world) * mat3(to_model);
    mat3 cofactors = mat3(cross(linear[1], linear[2]), cross(linear[2], linear[0]),
                          cross(linear[0], linear[1]));
    float handedness = dot(linear[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;

    world_position = (instance_world * vec4((to_model * vec4(local_position, 1.0)).xyz, 1.0)).xyz;
    world_normal = unit_or_zero(cofactors * local_normal) * handedness;
    world_tangent = vec4(unit_or_zero(linear * tangent.xyz), tangent.w * handedness);
    uv_sets = vec4(galley_decode_uv(uv0), galley_decode_uv(uv1));
    vertex_tint = color0;
    gl_Position = frame.view_projection * vec4(world_position, 1.0);
}
