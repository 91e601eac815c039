// A game in small: loaded content, a managed and a non-managed resource, and both device events.
// Its argument is the cooked form of sample_content/. See docs/runtime.md.
#include <viewer/egl_context.hpp>

#include <galley/buffer.hpp>
#include <galley/content_manager.hpp>
#include <galley/effect.hpp>
#include <galley/opengl_device.hpp>

#include <GL/glcorearb.h>

#include <array>
#include <cstdio>
#include <cstdlib>

namespace {

using galley::OpenGlDevice;
using Triangle = std::array<galley::VertexPositionColor, 3>;

template <class T>
T must(galley::Result<T> result) {
    if (!result) {
        std::fprintf(stderr, "error: %s\n", result.error().cause());
        std::exit(1);
    }
    if constexpr (!std::is_void_v<T>) return *std::move(result);
}

Triangle triangle_at(float x, std::array<std::uint8_t, 4> color) {
    return {{{{x - 0.5F, -1, 0}, color}, {{x + 0.5F, -1, 0}, color}, {{x, 2, 0}, color}}};
}

class Game final : public galley::DeviceListener {
public:
    // Content and managed resources need no device yet, and galley brings them back by itself.
    explicit Game(galley::ContentManager& content)
        : effect_(must(content.load<galley::Effect>("flat.effect"))) {
        const Triangle vertices = triangle_at(-0.5F, {255, 0, 0, 255});
        triangle_ = must(galley::VertexBuffer::create(content.context(), std::span(vertices)));
    }

    void device_created(galley::DeviceContext& context) noexcept override {
        std::puts("device created");
        make_device_objects(context);
    }

    void device_reset(galley::DeviceContext& context) noexcept override {
        std::puts("device reset");
        make_device_objects(context);
    }

    void draw(OpenGlDevice& device) {
        const Triangle spark = triangle_at(0.5F, {0, 255, 0, 255});
        must(spark_->set_data(std::span(spark)));

        glUseProgram(OpenGlDevice::native(must(effect_->handle())));
        for (const auto& buffer : {triangle_, spark_}) {
            const galley::VertexStream stream{buffer->declaration().elements, buffer->stride(),
                                              must(buffer->handle())};
            must(device.set_vertex_input(effect_->section().programs[0].inputs, {&stream, 1}));
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }

        std::array<std::uint8_t, 8> seen{};
        glReadPixels(0, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, seen.data());
        std::printf("triangle %02x%02x%02x, spark %02x%02x%02x\n", seen[0], seen[1], seen[2],
                    seen[4], seen[5], seen[6]);
    }

private:
    // What is in the device pool ends with its device, as do the game's own OpenGL objects.
    void make_device_objects(galley::DeviceContext& context) {
        spark_ = must(galley::VertexBuffer::create(
            context, galley::VertexDeclaration::of<galley::VertexPositionColor>(), 3,
            galley::ResourcePool::device, {.write_only = true, .dynamic = true}));

        GLuint name = 0;
        glGenVertexArrays(1, &name);
        glBindVertexArray(name);
        glGenFramebuffers(1, &name);
        glBindFramebuffer(GL_FRAMEBUFFER, name);
        glGenRenderbuffers(1, &name);
        glBindRenderbuffer(GL_RENDERBUFFER, name);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 2, 1);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
        glViewport(0, 0, 2, 1);
    }

    galley::Ref<galley::Effect> effect_;
    galley::Ref<galley::VertexBuffer> triangle_;
    galley::Ref<galley::VertexBuffer> spark_;
};

}  // namespace

int main(int argc, char** argv) {
    galley::DeviceContext context;
    galley::ContentManager content(context);
    must(content.mount(argc > 1 ? argv[1] : "cooked"));
    Game game(content);
    context.add_listener(game);

    for (const bool first : {true, false}) {
        const galley::viewer::EglContext gl;  // A real game has a window's context.
        const auto device =
            must(OpenGlDevice::create(galley::viewer::EglContext::get_proc_address));
        must(first ? context.set_device(*device) : context.reset_device(*device));

        must(context.update());  // Once a frame. It fails with device_lost after a real reset.
        game.draw(*device);

        context.lose_device();
    }
}
