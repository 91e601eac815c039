#include "programs.hpp"

#include <array>
#include <numeric>

namespace galley::opengl {
namespace {

bool attach_shader(const Context& gl, GLuint program, const format::Shader& source,
                   std::span<char> log) noexcept {
    constexpr std::array<GLenum, 3> stages{GL_VERTEX_SHADER, GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER};
    const std::string_view text = gl.es ? source.glsl_es : source.glsl;
    const char* characters = text.data();
    const auto length = static_cast<GLint>(text.size());

    const GLuint shader = gl.CreateShader(stages[static_cast<std::size_t>(source.stage)]);
    gl.ShaderSource(shader, 1, &characters, &length);
    gl.CompileShader(shader);
    GLint compiled = GL_FALSE;
    gl.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        gl.AttachShader(program, shader);
    } else {
        gl.GetShaderInfoLog(shader, static_cast<GLsizei>(log.size()), nullptr, log.data());
    }
    gl.DeleteShader(shader);
    return compiled;
}

/// `name` must be the current program.
Result<> assign_unit(const Context& gl, GLuint name,
                     const format::EffectResource& resource) noexcept {
    std::array<char, 1025> glsl_name{};
    std::array<GLint, 32> units{};
    if (resource.glsl_name.size() >= glsl_name.size() || resource.count > units.size()) {
        return Error{ErrorCode::unsupported, "a resource's name or array is too long for OpenGL"};
    }
    resource.glsl_name.copy(glsl_name.data(), glsl_name.size());

    if (resource.kind == format::ResourceKind::texture) {
        std::iota(units.begin(), units.begin() + resource.count, resource.unit);
        gl.Uniform1iv(gl.GetUniformLocation(name, glsl_name.data()),
                      static_cast<GLsizei>(resource.count), units.data());
    } else if (resource.kind == format::ResourceKind::uniform_block ||
               resource.kind == format::ResourceKind::push_constants) {
        const GLuint block = gl.GetUniformBlockIndex(name, glsl_name.data());
        if (block != GL_INVALID_INDEX) gl.UniformBlockBinding(name, block, resource.unit);
    }
    return {};
}

Result<> link(const Context& gl, GLuint name, const format::EffectSection& effect,
              const format::Program& program, std::span<char> log) noexcept {
    constexpr Error refused{ErrorCode::unsupported,
                            "the driver refused a program; OpenGlDevice::program_log says why"};
    for (const std::uint32_t index : program.shaders) {
        const format::Shader& shader = effect.shaders[index];
        if (shader.stage == format::ShaderStage::compute && !gl.compute) {
            return Error{ErrorCode::unsupported, "a compute shader needs OpenGL 4.3 or ES 3.1"};
        }
        if ((gl.es ? shader.glsl_es : shader.glsl).empty()) return missing_shader_language;
        if (!attach_shader(gl, name, shader, log)) return refused;
    }
    gl.LinkProgram(name);
    GLint linked = GL_FALSE;
    gl.GetProgramiv(name, GL_LINK_STATUS, &linked);
    if (!linked) {
        gl.GetProgramInfoLog(name, static_cast<GLsizei>(log.size()), nullptr, log.data());
        return refused;
    }

    const auto previous = static_cast<GLuint>(gl.integer(GL_CURRENT_PROGRAM));
    // A deleted program lives only while it is current, so it cannot be made current again.
    GLint previous_deleted = GL_FALSE;
    if (previous != 0) gl.GetProgramiv(previous, GL_DELETE_STATUS, &previous_deleted);
    gl.UseProgram(name);
    Result<> assigned;
    for (const std::uint32_t index : program.resources) {
        if (assigned) assigned = assign_unit(gl, name, effect.resources[index]);
    }
    gl.UseProgram(previous_deleted ? 0 : previous);
    return assigned;
}

}  // namespace

Result<ProgramHandle> create_program(Context& gl, const format::EffectSection& effect,
                                     const format::Program& program, std::span<char> log) noexcept {
    if (auto ready = gl.begin_call(); !ready) return ready.error();
    const GLuint name = gl.CreateProgram();
    const Result<> linked = link(gl, name, effect, program, log);
    const Result<> clean = gl.take_errors();
    if (linked && clean) return ProgramHandle{name};
    gl.DeleteProgram(name);
    if (gl.is_lost()) return device_lost;
    return clean ? linked.error() : clean.error();
}

void set_vertex_input(const Context& gl, const VertexAttributes& attributes,
                      std::span<const VertexStream> streams) noexcept {
    const ScopedBinding binding(gl, gl.BindBuffer, GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING, 0);
    std::array<bool, max_vertex_attributes> enabled{};
    for (const VertexAttribute& attribute : attributes) {
        const GLuint location = attribute.location;
        const OpenGlVertexFormat format = opengl_format(attribute.format);
        if (attribute.stream == format::no_index) {
            if (format.integer) {
                gl.VertexAttribI4ui(location, 0, 0, 0, 0);
            } else {
                gl.VertexAttrib4fv(location, attribute.fallback.data());
            }
            continue;
        }
        const VertexStream& stream = streams[attribute.stream];
        const auto stride = static_cast<GLsizei>(stream.stride);
        const auto* start = reinterpret_cast<const void*>(stream.offset + attribute.offset);
        gl.BindBuffer(GL_ARRAY_BUFFER, OpenGlDevice::native(stream.buffer));
        if (format.integer) {
            gl.VertexAttribIPointer(location, format.size, format.type, stride, start);
        } else {
            gl.VertexAttribPointer(location, format.size, format.type, format.normalized, stride,
                                   start);
        }
        gl.VertexAttribDivisor(location, stream.per_instance ? 1 : 0);
        enabled[location] = true;
    }
    for (GLuint location = 0; location < enabled.size(); ++location) {
        (enabled[location] ? gl.EnableVertexAttribArray : gl.DisableVertexAttribArray)(location);
    }
}

}  // namespace galley::opengl

galley::OpenGlVertexFormat galley::opengl_format(format::VertexFormat format) noexcept {
    // In the order of ComponentType.
    constexpr std::array<GLenum, 9> types{GL_FLOAT,         GL_HALF_FLOAT,     GL_UNSIGNED_BYTE,
                                          GL_BYTE,          GL_UNSIGNED_SHORT, GL_SHORT,
                                          GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT};
    const format::VertexFormatInfo& info = format::info(format);
    const bool integer = is_integer(format);
    return {static_cast<GLint>(info.components), types[static_cast<std::size_t>(info.type)],
            !integer && info.type > format::ComponentType::float16, integer};
}
