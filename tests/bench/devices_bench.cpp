// Content onto the machine's OpenGL and Vulkan devices, at a usual size and at ten times that.
#include "bench.hpp"
#include "inputs.hpp"

#include <viewer/failure.hpp>
#include <viewer/offscreen.hpp>

#include <galley/content_manager.hpp>
#include <galley/model.hpp>
#include <galley/texture.hpp>
#include <galley/vulkan_device.hpp>

#include <GL/glcorearb.h>
#include <fmt/core.h>

namespace galley::bench {

namespace {

using viewer::Api;
using viewer::check;
using Names = std::vector<std::string>;

struct Times {
    double load = 0;
    double restore = 0;
};

void cook_sources(const test::ScratchFolder& folder) {
    run(folder.path(), {"galley", "build", "src", "-o", "out"});
}

template <class Content>
Times time_device(Api api, const Path& cooked, std::span<const std::string> names) {
    const viewer::Offscreen gpu(api);
    Device& device = gpu.renderer->device();
    DeviceContext context;
    ContentManager content(context);
    check(content.mount(cooked.string()));
    check(context.set_device(device));
    auto* vulkan = context.query<VulkanDevice>();
    const auto wait_for_gpu = [&] { vulkan != nullptr ? check(vulkan->finish()) : glFinish(); };

    std::vector<Ref<Content>> loaded;
    const double load = least_seconds([&] {
        loaded.clear();
        wait_for_gpu();
        for (const std::string& name : names) loaded.push_back(check(content.load<Content>(name)));
        wait_for_gpu();
    });
    // The same device comes back, so the driver's start-up is not counted.
    const double restore = least_seconds([&] {
        context.lose_device();
        wait_for_gpu();
        check(context.reset_device(device));
        wait_for_gpu();
    });
    return {load, restore};
}

template <class Content>
void print_rows(std::string_view what, const test::ScratchFolder& folder,
                std::span<const std::string> names) {
    for (const Api api : {Api::opengl, Api::vulkan}) {
        const auto tenth = names.first(names.size() / 10);
        const Times usual = time_device<Content>(api, folder / "out", tenth);
        const Times large = time_device<Content>(api, folder / "out", names);
        const auto print = [&](std::string_view verb, double Times::* time) {
            print_row(fmt::format("{} {} {} on {}", verb, tenth.size(), what,
                                  api == Api::vulkan ? "Vulkan" : "OpenGL"),
                      milliseconds(usual.*time), "",
                      fmt::format("ten times as many take {:.1f}x", large.*time / usual.*time));
        };
        print("Load", &Times::load);
        print("Restore", &Times::restore);
    }
}

}  // namespace

void devices(const Path& folder) {
    const test::ScratchFolder models;
    const Names model_names = write_small_models(models, folder, 5000);
    cook_sources(models);
    print_rows<Model>("small models", models, model_names);

    // One image is cooked, and its copies differ only in name.
    const test::ScratchFolder textures;
    textures.write("src/0.png", photo_png(1024));
    cook_sources(textures);
    Names names{"0.png"};
    while (names.size() < 200) {
        names.push_back(fmt::format("{}.png", names.size()));
        std::filesystem::copy(textures / "out/0.png.gly",
                              textures / "out" / (names.back() + ".gly"));
    }
    print_rows<Texture>("BC7 textures of 1 Mpixel", textures, names);
}

}  // namespace galley::bench
