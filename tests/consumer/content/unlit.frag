uniform sampler2D base_color;
in vec2 uv;
out vec4 color;

void main() { color = textureLod(base_color, uv, 0.0); }
