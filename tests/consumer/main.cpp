// Draws sign.obj into four pixels, with no window, and prints them. Its argument is the pack.
#include <galley/content_manager.hpp>
#include <galley/effect.hpp>
#include <galley/effect_parameters.hpp>
#include <galley/model.hpp>
#include <galley/opengl_device.hpp>
#include <galley/texture.hpp>

#ifndef GL_GLEXT_PROTOTYPES
#define GL_GLEXT_PROTOTYPES
#endif
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

using galley::OpenGlDevice;

template <class T>
T must(galley::Result<T> result) {
    if (!result) {
        const std::string asset(result.error().asset());
        std::fprintf(stderr, "%s: error: %s\n", asset.c_str(), result.error().cause());
        std::exit(1);
    }
    if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// If this fails there is no context, which `OpenGlDevice::create` reports.
void make_context_current() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    const std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                                        EGL_NONE};
    eglInitialize(display, nullptr, nullptr);
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                   eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data()));
}

void bind_target() {
    GLuint name = 0;
    glGenVertexArrays(1, &name);
    glBindVertexArray(name);
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 2, 2);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    glViewport(0, 0, 2, 2);
}

void bind_resources(const galley::ModelMeshPart& part) {
    const galley::format::EffectSection& effect = part.material->effect->section();
    auto parameters = must(galley::EffectParameters::create(effect));
    parameters.set_grids(part.position_grid, part.uv_grid);

    for (const std::uint32_t index : effect.programs[0].resources) {
        const galley::format::EffectResource& resource = effect.resources[index];
        if (const auto* slot = part.material->find_texture(resource.name)) {
            const auto texture = OpenGlDevice::native(must(slot->texture->handle()));
            glActiveTexture(GL_TEXTURE0 + resource.unit);
            glBindTexture(texture.target, texture.name);
        } else {
            const auto bytes = parameters.block(index);
            GLuint buffer = 0;
            glGenBuffers(1, &buffer);
            glBindBufferBase(GL_UNIFORM_BUFFER, resource.unit, buffer);
            glBufferData(GL_UNIFORM_BUFFER, std::ssize(bytes), bytes.data(), GL_STATIC_DRAW);
        }
    }
}

void draw(OpenGlDevice& device, const galley::ModelMeshPart& part) {
    galley::Effect& effect = *part.material->effect;
    glUseProgram(OpenGlDevice::native(must(effect.handle())));
    bind_resources(part);

    std::vector<galley::VertexStream> streams;
    streams.reserve(part.vertex_buffers.size());
    for (galley::VertexBuffer& vertices : part.vertex_buffers) {
        streams.push_back({vertices.declaration().elements, vertices.stride(),
                           must(vertices.handle()),
                           std::uint64_t{part.base_vertex} * vertices.stride()});
    }
    must(device.set_vertex_input(effect.section().programs[0].inputs, streams));

    galley::IndexBuffer& indices = *part.index_buffer;
    const galley::ModelLevel& level = part.levels[0];
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, OpenGlDevice::native(must(indices.handle())));
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(level.index_count),
                   indices.stride() == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                   reinterpret_cast<void*>(std::uintptr_t{level.first_index} * indices.stride()));
}

char name_of(const std::array<std::uint8_t, 4>& pixel) {
    return "KBGCRMYW"[(pixel[0] > 127) * 4 + (pixel[1] > 127) * 2 + (pixel[2] > 127)];
}

}  // namespace

int main(int argc, char** argv) {
    make_context_current();
    const auto device = must(OpenGlDevice::create(eglGetProcAddress));
    galley::DeviceContext context;
    must(context.set_device(*device));
    galley::ContentManager content(context);
    must(content.mount(argc > 1 ? argv[1] : "signpost.glypak"));

    const auto sign = must(content.load<galley::Model>("sign.obj"));
    bind_target();
    for (const galley::ModelMesh& mesh : sign->meshes()) {
        for (const galley::ModelMeshPart& part : mesh.parts) draw(*device, part);
    }

    // OpenGL's rows start at the bottom.
    std::array<std::array<std::uint8_t, 4>, 4> seen{};
    glReadPixels(0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, seen.data());
    const auto post = must(content.load<galley::Model>("post.ply"));
    std::printf("%c%c over %c%c, on a post %g m high\n", name_of(seen[2]), name_of(seen[3]),
                name_of(seen[0]), name_of(seen[1]), post->bounds().box.max[1]);
}
