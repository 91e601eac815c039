in vec3 position;
in vec4 color0;
out vec4 color;

void main() {
    color = color0;
    gl_Position = vec4(position, 1.0);
}
