#include <galley/vertex.glsl>

in vec3 position;
in vec2 uv0;
out vec2 uv;

void main() {
    uv = galley_decode_uv(uv0);
    gl_Position = vec4(galley_decode_position(position), 1.0);
}
