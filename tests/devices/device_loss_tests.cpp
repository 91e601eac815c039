// Losing and swapping real devices. This is a program of its own because it sets Mesa's watchdog,
// which a process reads once.
#include "test_content.hpp"

#include <support/catch.hpp>

#include <cstdlib>

namespace galley::test {
namespace {

using Events = std::vector<std::string>;

/// Mesa takes a wait that outlasts its watchdog for a hang, and loses the device.
void hang(const viewer::VulkanGpu& gpu) {
    const auto never =
        gpu.make(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
    VkFence fence = never.get();
    constexpr std::uint64_t ten_seconds = 10'000'000'000;
    CHECK(vkWaitForFences(gpu.device(), 1, &fence, VK_TRUE, ten_seconds) == VK_ERROR_DEVICE_LOST);
}

/// A textured model, a buffer of each pool that goes to the device, and a listener.
struct Game : DeviceListener {
    Game() {
        setenv("MESA_VK_MAX_TIMEOUT", "400", 1);
        content.write_png("colors.png", four_colors());
        content.write_square("square.gltf", R"({"pbrMetallicRoughness":
            {"baseColorTexture": {"index": 0}, "metallicFactor": 0}})",
                             R"("nodes": [{"mesh": 0}], "textures": [{"source": 0}],
                                "images": [{"uri": "colors.png"}])");
        content.cook();
        model = content.model("square.gltf");
        scene.emplace(context, content.stock, model, 4);
        shot.size = {96, 96};
        scene->frame(shot);
        context.add_listener(*this);
    }

    void initialize(InitializeReason reason, DeviceContext& /*context*/) noexcept override {
        const std::array reasons{"initial_update", "device_invalidate", "device_validate",
                                 "device_changed"};
        const std::array states{" (ok)", " (lost)", " (shutting_down)"};
        events.push_back(std::string(reasons[static_cast<std::size_t>(reason)]) +
                         states[static_cast<std::size_t>(context.state())]);
    }
    void device_created(DeviceContext& /*context*/) noexcept override { note("device_created"); }
    void device_reset(DeviceContext& /*context*/) noexcept override { note("device_reset"); }

    void note(const char* event) {
        CHECK(model->vertex_buffers()[0].is_resident());
        CHECK(model->materials()[0].textures[0].texture->is_resident());
        events.emplace_back(event);
    }

    Picture draw(viewer::Renderer& renderer) {
        check(context.update());
        scene->draw(renderer, shot);
        return renderer.read_frame();
    }

    /// Takes the device and draws, so that all the scene needs is on it.
    Picture start(viewer::Renderer& renderer) {
        check(context.set_device(renderer.device()));
        Picture picture = draw(renderer);
        CHECK(std::exchange(events, {}) == Events{"initial_update (ok)", "device_created"});
        CHECK(std::ranges::count_if(picture.pixels, [](Pixel p) { return p[0] > p[2] + 60; }) > 50);
        return picture;
    }

    void check_restored_on(Api api, const Picture& before) {
        const TestGpu gpu(api);
        check(context.reset_device(gpu.device()));
        CHECK(events == Events{"device_invalidate (lost)", "device_validate (ok)", "device_reset"});
        CHECK(draw(*gpu.renderer).pixels == before.pixels);
        context.remove_device();
    }

    TestContent content;
    DeviceContext& context = content.context;
    Ref<Model> model;
    std::optional<viewer::Scene> scene;
    viewer::Shot shot;
    Events events;
};

TEST_CASE("after VK_ERROR_DEVICE_LOST the same Refs draw the same picture", "[R1]") {
    Game game;
    std::optional<TestGpu> gpu(Api::vulkan);
    const Picture before = game.start(*gpu->renderer);
    const auto unmanaged =
        check(IndexBuffer::create(game.context, IndexFormat::uint16, 3, ResourcePool::device));

    hang(*gpu->vulkan);

    CHECK(code_of(game.context.update()) == ErrorCode::device_lost);
    CHECK(game.context.bytes_in(ResourcePool::managed).device == 0);
    gpu.reset();
    game.check_restored_on(Api::vulkan, before);
    CHECK(unmanaged->is_lost());
}

TEST_CASE("a Vulkan device that is lost during a restore costs nothing", "[R2]") {
    Game game;
    std::optional<TestGpu> gpu(Api::vulkan);
    const Picture before = game.start(*gpu->renderer);
    game.context.lose_device();
    gpu.emplace(Api::vulkan);
    CountingAllocator allocator;
    auto doomed = check(VulkanDevice::create(gpu->vulkan->setup(), allocator));
    int allocations = 0;
    allocator.on_allocate = [&] {
        if (++allocations == 5) hang(*gpu->vulkan);
        return false;
    };

    CHECK(code_of(game.context.reset_device(*doomed)) == ErrorCode::device_lost);

    doomed.reset();
    CHECK(allocator.live == 0);
    gpu.reset();
    game.check_restored_on(Api::vulkan, before);
}

TEST_CASE("after an OpenGL reset the same Refs draw the same picture", "[R1][R2]") {
    Game game;
    FaultyOpenGl faults;
    std::optional<viewer::EglContext> egl(std::in_place);
    auto renderer = viewer::make_opengl_renderer(FaultyOpenGl::get_proc_address);
    const Picture before = game.start(*renderer);

    faults.reset = true;
    CHECK(code_of(game.context.update()) == ErrorCode::device_lost);

    // Then it is lost again, one object further into each restore.
    const int further_losses = GENERATE(0, 6);
    for (int loss = 0; loss < further_losses; ++loss) {
        faults.reset = false;
        egl.emplace();
        renderer = viewer::make_opengl_renderer(FaultyOpenGl::get_proc_address);
        faults.on_storage = [&faults, left = loss]() mutable { faults.reset = left-- <= 0; };
        CHECK(code_of(game.context.reset_device(renderer->device())) == ErrorCode::device_lost);
    }
    game.check_restored_on(Api::opengl, before);
}

TEST_CASE("the same Refs draw the same picture from OpenGL to Vulkan and back") {
    Game game;
    const TestGpu opengl(Api::opengl);
    const TestGpu vulkan(Api::vulkan);
    const Picture before = game.start(*opengl.renderer);
    const Events swap{"device_changed (shutting_down)", "device_validate (ok)", "device_created"};

    check(game.context.set_device(vulkan.device()));
    CHECK(std::exchange(game.events, {}) == swap);
    CHECK((game.context.query<VulkanDevice>() && !game.context.query<OpenGlDevice>()));
    CHECK(psnr(game.draw(*vulkan.renderer), before) > 50);

    check(game.context.set_device(opengl.device()));
    CHECK(game.events == swap);
    CHECK(game.draw(*opengl.renderer).pixels == before.pixels);
    game.context.remove_device();
}

}  // namespace
}  // namespace galley::test
