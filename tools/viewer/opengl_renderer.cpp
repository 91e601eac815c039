#include "opengl_renderer.hpp"

#include "failure.hpp"

#include <GL/glcorearb.h>

#include <map>
#include <string_view>

namespace galley::viewer {
namespace {

std::string_view driver_says(GLenum name) {
    return reinterpret_cast<const char*>(glGetString(name));
}

void set_enabled(GLenum capability, bool enabled) { (enabled ? glEnable : glDisable)(capability); }

void set_state(const format::RenderState& state, bool clockwise_front) {
    // In the order of Blend.
    constexpr std::array<std::array<GLenum, 2>, 5> factors{{{GL_ONE, GL_ZERO},
                                                            {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA},
                                                            {GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
                                                            {GL_ONE, GL_ONE},
                                                            {GL_DST_COLOR, GL_ZERO}}};
    const auto [source, target] = factors[static_cast<std::size_t>(state.blend)];
    set_enabled(GL_BLEND, state.blend != format::Blend::opaque);
    glBlendFunc(source, target);
    glDepthFunc(GL_NEVER + static_cast<GLenum>(state.depth_test));
    glDepthMask(state.depth_write);
    set_enabled(GL_CULL_FACE, state.cull != format::Cull::none);
    glCullFace(state.cull == format::Cull::front ? GL_FRONT : GL_BACK);
    glFrontFace(clockwise_front ? GL_CW : GL_CCW);
}

GLuint make_sampler(const format::Sampler& values) {
    constexpr std::array wraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    // For each MipFilter, in the order of Filter.
    constexpr std::array<std::array<GLint, 2>, 3> filters{
        {{GL_NEAREST, GL_LINEAR},
         {GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST},
         {GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR}}};
    const auto index = [](auto value) { return static_cast<std::size_t>(value); };
    GLuint sampler = 0;
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wraps[index(values.wrap_u)]);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wraps[index(values.wrap_v)]);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, filters[0][index(values.mag_filter)]);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER,
                        filters[index(values.mip_filter)][index(values.min_filter)]);
    return sampler;
}

class OpenGlRenderer final : public Renderer {
public:
    OpenGlRenderer(OpenGlDevice::GetProcAddress get_proc_address, bool in_window)
        : device_(check(OpenGlDevice::create(get_proc_address))),
          es_(driver_says(GL_VERSION).starts_with("OpenGL ES")),
          samples_(in_window && driver_says(GL_RENDERER).starts_with("llvmpipe")
                       ? 0
                       : samples_per_pixel) {
        GLuint vertex_array = 0;
        glGenVertexArrays(1, &vertex_array);
        glBindVertexArray(vertex_array);
        glGenFramebuffers(1, &multisampled_);
        glGenFramebuffers(1, &resolved_);
        glGenRenderbuffers(renderbuffers_.size(), renderbuffers_.data());
        glEnable(GL_DEPTH_TEST);
        if (!es_) glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    }

    Device& device() override { return *device_; }
    [[nodiscard]] bool depth_starts_at_zero() const override { return false; }

    void begin_frame(Size size) override {
        if (size != size_) resize(size);
        glBindFramebuffer(GL_FRAMEBUFFER, multisampled_);
        glViewport(0, 0, size.width, size.height);
        if (!es_) glEnable(GL_FRAMEBUFFER_SRGB);
        glDepthMask(GL_TRUE);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        glClearColor(background[0], background[1], background[2], background[3]);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
    }

    void draw(const Draw& draw) override {
        glUseProgram(OpenGlDevice::native(draw.program));
        set_state(draw.state, draw.clockwise_front);
        for (const Binding& binding : draw.bindings) bind(binding);
        check(device_->set_vertex_input(draw.inputs, draw.streams));
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, OpenGlDevice::native(draw.indices));
        glDrawElementsInstanced(
            GL_TRIANGLES, draw.index_count,
            draw.index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
            reinterpret_cast<const void*>(std::uintptr_t{draw.first_index} * draw.index_size),
            draw.instance_count);
        check_errors();
    }

    bool show_frame() override {
        copy(multisampled_, resolved_);
        if (!es_) glDisable(GL_FRAMEBUFFER_SRGB);
        copy(resolved_, 0);
        return true;
    }

    Picture read_frame() override {
        copy(multisampled_, resolved_);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved_);
        Picture picture{size_,
                        std::vector<Picture::Pixel>(std::size_t{size_.width} * size_.height)};
        for (std::uint32_t y = 0; y < size_.height; ++y) {
            glReadPixels(0, size_.height - 1 - y, size_.width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                         &picture.pixels[std::size_t{y} * size_.width]);
        }
        check_errors();
        return picture;
    }

private:
    void resize(Size size) {
        size_ = size;
        const auto attach = [&](GLuint framebuffer, GLenum point, GLuint renderbuffer,
                                GLenum format) {
            glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
            glRenderbufferStorageMultisample(GL_RENDERBUFFER,
                                             framebuffer == resolved_ ? 0 : samples_, format,
                                             size.width, size.height);
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
        };
        attach(multisampled_, GL_COLOR_ATTACHMENT0, renderbuffers_[0], GL_SRGB8_ALPHA8);
        attach(multisampled_, GL_DEPTH_ATTACHMENT, renderbuffers_[1], GL_DEPTH_COMPONENT32F);
        attach(resolved_, GL_COLOR_ATTACHMENT0, renderbuffers_[2], GL_SRGB8_ALPHA8);
        check_errors();
    }

    void bind(const Binding& binding) {
        const GLuint unit = binding.resource->unit;
        if (binding.resource->kind != format::ResourceKind::texture) {
            GLuint& buffer = uniform_buffers_[unit];
            if (buffer == 0) glGenBuffers(1, &buffer);
            glBindBufferBase(GL_UNIFORM_BUFFER, unit, buffer);
            glBufferData(GL_UNIFORM_BUFFER, std::ssize(binding.block), binding.block.data(),
                         GL_STREAM_DRAW);
            return;
        }
        GLuint& sampler = samplers_[sampler_key(binding.sampler)];
        if (sampler == 0) sampler = make_sampler(binding.sampler);
        const OpenGlTexture texture = OpenGlDevice::native(binding.texture);
        for (GLuint i = unit; i < unit + binding.resource->count; ++i) {
            glActiveTexture(GL_TEXTURE0 + i);
            glBindTexture(texture.target, texture.name);
            glBindSampler(i, sampler);
        }
    }

    void copy(GLuint from, GLuint to) const {
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
        glBlitFramebuffer(0, 0, size_.width, size_.height, 0, 0, size_.width, size_.height,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }

    void check_errors() {
        if (glGetError() == GL_NO_ERROR) return;
        throw Failure(device_->is_lost() ? device_lost
                                         : Error{ErrorCode::unsupported, "OpenGL refused to draw"});
    }

    Owned<OpenGlDevice> device_;
    bool es_;
    GLsizei samples_;
    Size size_;
    GLuint multisampled_ = 0;
    GLuint resolved_ = 0;
    std::array<GLuint, 3> renderbuffers_{};
    /// By binding point.
    std::map<GLuint, GLuint> uniform_buffers_;
    /// By `sampler_key`.
    std::map<std::uint32_t, GLuint> samplers_;
};

}  // namespace

std::unique_ptr<Renderer> make_opengl_renderer(OpenGlDevice::GetProcAddress get_proc_address,
                                               bool in_window) {
    return std::make_unique<OpenGlRenderer>(get_proc_address, in_window);
}

}  // namespace galley::viewer
