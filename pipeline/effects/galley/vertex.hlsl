// galley/vertex.glsl, for HLSL.
#ifndef GALLEY_VERTEX
#define GALLEY_VERTEX

cbuffer GalleyGrids {
    float4 galley_position_grid;
    float4 galley_uv_grid;
};

float3 galley_decode(float3 stored, float4 grid) {
    return grid.w == 0.0 ? stored : grid.xyz + round(stored * 65535.0) * grid.w;
}

float3 galley_decode_position(float3 stored) { return galley_decode(stored, galley_position_grid); }

float2 galley_decode_uv(float2 stored) { return galley_decode(float3(stored, 0.0), galley_uv_grid).xy; }

#endif
