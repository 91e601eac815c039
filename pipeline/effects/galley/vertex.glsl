// Restores the positions and UVs of a cooked mesh, whether they are stored compact or as floats.
// Normals, tangents, colours and weights need no decoding.
#ifndef GALLEY_VERTEX
#define GALLEY_VERTEX

// Each is a mesh part's grid: its origin, then its step.
uniform GalleyGrids {
    vec4 galley_position_grid;
    vec4 galley_uv_grid;
};

// Rounding recovers the stored integer, so that meshes which share a point decode it alike.
vec3 galley_decode(vec3 stored, vec4 grid) {
    return grid.w == 0.0 ? stored : grid.xyz + round(stored * 65535.0) * grid.w;
}

vec3 galley_decode_position(vec3 stored) { return galley_decode(stored, galley_position_grid); }

vec2 galley_decode_uv(vec2 stored) { return galley_decode(vec3(stored, 0.0), galley_uv_grid).xy; }

#endif
