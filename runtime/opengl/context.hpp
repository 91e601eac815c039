// The adopted context: its functions, and what it can do.
#pragma once

#include <galley/opengl_device.hpp>

#include <GL/glcorearb.h>

#include <cstdint>

// X(name, NAME) for each function that both OpenGL 3.3 and ES 3.0 have.
#define GALLEY_GL_FUNCTIONS(X)                            \
    X(AttachShader, ATTACHSHADER)                         \
    X(BindBuffer, BINDBUFFER)                             \
    X(BindFramebuffer, BINDFRAMEBUFFER)                   \
    X(BindTexture, BINDTEXTURE)                           \
    X(BufferData, BUFFERDATA)                             \
    X(BufferSubData, BUFFERSUBDATA)                       \
    X(CheckFramebufferStatus, CHECKFRAMEBUFFERSTATUS)     \
    X(CompileShader, COMPILESHADER)                       \
    X(CompressedTexImage2D, COMPRESSEDTEXIMAGE2D)         \
    X(CompressedTexImage3D, COMPRESSEDTEXIMAGE3D)         \
    X(CompressedTexSubImage2D, COMPRESSEDTEXSUBIMAGE2D)   \
    X(CompressedTexSubImage3D, COMPRESSEDTEXSUBIMAGE3D)   \
    X(CreateProgram, CREATEPROGRAM)                       \
    X(CreateShader, CREATESHADER)                         \
    X(DeleteBuffers, DELETEBUFFERS)                       \
    X(DeleteFramebuffers, DELETEFRAMEBUFFERS)             \
    X(DeleteProgram, DELETEPROGRAM)                       \
    X(DeleteShader, DELETESHADER)                         \
    X(DeleteTextures, DELETETEXTURES)                     \
    X(DisableVertexAttribArray, DISABLEVERTEXATTRIBARRAY) \
    X(EnableVertexAttribArray, ENABLEVERTEXATTRIBARRAY)   \
    X(FramebufferTexture2D, FRAMEBUFFERTEXTURE2D)         \
    X(FramebufferTextureLayer, FRAMEBUFFERTEXTURELAYER)   \
    X(GenBuffers, GENBUFFERS)                             \
    X(GenFramebuffers, GENFRAMEBUFFERS)                   \
    X(GenTextures, GENTEXTURES)                           \
    X(GetError, GETERROR)                                 \
    X(GetIntegerv, GETINTEGERV)                           \
    X(GetProgramInfoLog, GETPROGRAMINFOLOG)               \
    X(GetProgramiv, GETPROGRAMIV)                         \
    X(GetShaderInfoLog, GETSHADERINFOLOG)                 \
    X(GetShaderiv, GETSHADERIV)                           \
    X(GetString, GETSTRING)                               \
    X(GetStringi, GETSTRINGI)                             \
    X(GetUniformBlockIndex, GETUNIFORMBLOCKINDEX)         \
    X(GetUniformLocation, GETUNIFORMLOCATION)             \
    X(LinkProgram, LINKPROGRAM)                           \
    X(MapBufferRange, MAPBUFFERRANGE)                     \
    X(PixelStorei, PIXELSTOREI)                           \
    X(ReadPixels, READPIXELS)                             \
    X(ShaderSource, SHADERSOURCE)                         \
    X(TexImage2D, TEXIMAGE2D)                             \
    X(TexImage3D, TEXIMAGE3D)                             \
    X(TexParameteri, TEXPARAMETERI)                       \
    X(TexSubImage2D, TEXSUBIMAGE2D)                       \
    X(TexSubImage3D, TEXSUBIMAGE3D)                       \
    X(Uniform1iv, UNIFORM1IV)                             \
    X(UniformBlockBinding, UNIFORMBLOCKBINDING)           \
    X(UnmapBuffer, UNMAPBUFFER)                           \
    X(UseProgram, USEPROGRAM)                             \
    X(VertexAttrib4fv, VERTEXATTRIB4FV)                   \
    X(VertexAttribDivisor, VERTEXATTRIBDIVISOR)           \
    X(VertexAttribI4ui, VERTEXATTRIBI4UI)                 \
    X(VertexAttribIPointer, VERTEXATTRIBIPOINTER)         \
    X(VertexAttribPointer, VERTEXATTRIBPOINTER)

namespace galley::opengl {

struct Context {
    static Result<Context> adopt(OpenGlDevice::GetProcAddress get_proc_address) noexcept;

    /// Clears the error flags, and returns the gravest.
    Result<> take_errors() noexcept;
    /// Starts a call, so that errors that the game left are not taken for its own.
    Result<> begin_call() noexcept;
    [[nodiscard]] bool is_lost() noexcept;
    [[nodiscard]] GLint integer(GLenum name) const noexcept;

#define GALLEY_GL_DECLARE(name, NAME) PFNGL##NAME##PROC name = nullptr;
    GALLEY_GL_FUNCTIONS(GALLEY_GL_DECLARE)
#undef GALLEY_GL_DECLARE

    // Null where the context lacks them.
    PFNGLGETGRAPHICSRESETSTATUSPROC GetGraphicsResetStatus = nullptr;
    PFNGLTEXSTORAGE2DPROC TexStorage2D = nullptr;
    PFNGLTEXSTORAGE3DPROC TexStorage3D = nullptr;
    PFNGLGETTEXIMAGEPROC GetTexImage = nullptr;
    PFNGLGETCOMPRESSEDTEXIMAGEPROC GetCompressedTexImage = nullptr;
    PFNGLGETTEXLEVELPARAMETERIVPROC GetTexLevelParameteriv = nullptr;

    bool es = false;
    bool lost = false;
    bool compute = false;
    bool cube_arrays = false;
    bool norm16 = false;
    bool s3tc = false;
    bool s3tc_srgb = false;
    bool rgtc = false;
    bool bptc = false;
    bool astc = false;
    std::uint32_t max_side = 0;
    std::uint32_t max_cube_side = 0;
    std::uint32_t max_layers = 0;
};

/// Binds an object until the end of the scope, then puts back the game's.
class ScopedBinding {
public:
    using Bind = PFNGLBINDBUFFERPROC;

    ScopedBinding(const Context& gl, Bind bind, GLenum target, GLenum query, GLuint name) noexcept
        : bind_(bind), target_(target), previous_(static_cast<GLuint>(gl.integer(query))) {
        bind_(target_, name);
    }
    ScopedBinding(const ScopedBinding&) = delete;
    ScopedBinding& operator=(const ScopedBinding&) = delete;
    ~ScopedBinding() { bind_(target_, previous_); }

private:
    Bind bind_;
    GLenum target_;
    GLuint previous_;
};

}  // namespace galley::opengl
