#include "context.hpp"

#include <string_view>

namespace galley::opengl {
namespace {

constexpr Error too_old{ErrorCode::unsupported,
                        "no context of OpenGL 3.3 or OpenGL ES 3.0 or later is current"};

template <class Function>
bool load(Function& function, OpenGlDevice::GetProcAddress get_proc_address,
          const char* name) noexcept {
    function = reinterpret_cast<Function>(get_proc_address(name));
    return function != nullptr;
}

std::string_view text(const GLubyte* characters) noexcept {
    return characters ? reinterpret_cast<const char*>(characters) : "";
}

bool has_extension(const Context& gl, std::string_view name) noexcept {
    const auto count = static_cast<GLuint>(gl.integer(GL_NUM_EXTENSIONS));
    for (GLuint i = 0; i < count; ++i) {
        if (text(gl.GetStringi(GL_EXTENSIONS, i)) == name) return true;
    }
    return false;
}

/// `version` is 33 for 3.3. A loader may find functions that the context lacks, so only versions
/// and extensions tell what is there.
void find_abilities(Context& gl, int version, OpenGlDevice::GetProcAddress get) noexcept {
    const auto has = [&](std::string_view name) { return has_extension(gl, name); };
    const auto since = [&](int desktop, int es) { return version >= (gl.es ? es : desktop); };
    constexpr int never = 1000;

    gl.compute = since(43, 31);
    gl.cube_arrays = since(40, 32) || has("GL_ARB_texture_cube_map_array") ||
                     has("GL_EXT_texture_cube_map_array");
    gl.norm16 = !gl.es || has("GL_EXT_texture_norm16");
    gl.s3tc = has("GL_EXT_texture_compression_s3tc");
    gl.s3tc_srgb = gl.s3tc && (!gl.es || has("GL_EXT_texture_compression_s3tc_srgb") ||
                               has("GL_NV_sRGB_formats"));
    gl.rgtc = !gl.es || has("GL_EXT_texture_compression_rgtc");
    gl.bptc = since(42, never) || has("GL_ARB_texture_compression_bptc") ||
              has("GL_EXT_texture_compression_bptc");
    gl.astc = since(never, 32) || has("GL_KHR_texture_compression_astc_ldr");
    gl.max_side = static_cast<std::uint32_t>(gl.integer(GL_MAX_TEXTURE_SIZE));
    gl.max_cube_side = static_cast<std::uint32_t>(gl.integer(GL_MAX_CUBE_MAP_TEXTURE_SIZE));
    gl.max_layers = static_cast<std::uint32_t>(gl.integer(GL_MAX_ARRAY_TEXTURE_LAYERS));

    if (since(42, 30) || has("GL_ARB_texture_storage")) {
        load(gl.TexStorage2D, get, "glTexStorage2D");
        load(gl.TexStorage3D, get, "glTexStorage3D");
    }
    if (!gl.es) {
        load(gl.GetTexImage, get, "glGetTexImage");
        load(gl.GetCompressedTexImage, get, "glGetCompressedTexImage");
        load(gl.GetTexLevelParameteriv, get, "glGetTexLevelParameteriv");
    }
    if (since(45, 32)) {
        load(gl.GetGraphicsResetStatus, get, "glGetGraphicsResetStatus");
    } else if (has("GL_ARB_robustness")) {
        load(gl.GetGraphicsResetStatus, get, "glGetGraphicsResetStatusARB");
    } else if (has("GL_EXT_robustness")) {
        load(gl.GetGraphicsResetStatus, get, "glGetGraphicsResetStatusEXT");
    }
}

}  // namespace

Result<Context> Context::adopt(OpenGlDevice::GetProcAddress get_proc_address) noexcept {
    Context gl;
#define GALLEY_GL_LOAD(name, NAME) \
    if (!load(gl.name, get_proc_address, "gl" #name)) return too_old;
    GALLEY_GL_FUNCTIONS(GALLEY_GL_LOAD)
#undef GALLEY_GL_LOAD

    gl.es = text(gl.GetString(GL_VERSION)).starts_with("OpenGL ES");
    const int version = gl.integer(GL_MAJOR_VERSION) * 10 + gl.integer(GL_MINOR_VERSION);
    if (version < (gl.es ? 30 : 33)) return too_old;
    find_abilities(gl, version, get_proc_address);
    return gl;
}

Result<> Context::take_errors() noexcept {
    Result<> gravest;
    // Each kind of error has one flag. A lost context may raise its own for ever.
    while (!lost) {
        const GLenum error = GetError();
        if (error == GL_NO_ERROR) return gravest;
        if (error == GL_CONTEXT_LOST) {
            lost = true;
        } else if (error == GL_OUT_OF_MEMORY) {
            gravest = out_of_device_memory;
        } else if (gravest) {
            gravest = Error{ErrorCode::invalid_call, "OpenGL refused the call"};
        }
    }
    return device_lost;
}

Result<> Context::begin_call() noexcept {
    static_cast<void>(take_errors());
    if (is_lost()) return device_lost;
    return {};
}

bool Context::is_lost() noexcept {
    lost = lost || (GetGraphicsResetStatus && GetGraphicsResetStatus() != GL_NO_ERROR);
    return lost;
}

GLint Context::integer(GLenum name) const noexcept {
    GLint value = 0;
    GetIntegerv(name, &value);
    return value;
}

}  // namespace galley::opengl
