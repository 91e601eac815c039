#include "failure.hpp"
#include "interactive.hpp"
#include "offscreen.hpp"
#include "scene.hpp"

#include <export/find_clip.hpp>
#include <export/texture/texture_export.hpp>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <cmath>
#include <fstream>
#include <optional>

namespace galley::viewer {
namespace {

struct Options {
    std::string content;
    std::string name;
    std::string device = "opengl";
    std::optional<std::string> screenshot;
    std::array<std::uint32_t, 2> size{1024, 768};
    std::uint32_t instances = 1;
    std::optional<std::string> clip;
    std::optional<float> time;
};

void declare(CLI::App& app, Options& options) {
    app.add_option("CONTENT", options.content, "A folder of cooked files, or a .glypak")
        ->required();
    app.add_option("NAME", options.name, "The model's asset name, such as ships/scout.fbx")
        ->required();
    app.add_option("--device", options.device, "The graphics API")
        ->check(CLI::IsMember({"opengl", "vulkan"}))
        ->capture_default_str();
    app.add_option("--screenshot", options.screenshot, "Save one picture as a PNG, with no window");
    app.add_option("--size", options.size, "The picture's width and height")
        ->check(CLI::Range(1, 8192))
        ->capture_default_str();
    app.add_option("--instances", options.instances, "How many copies to place")
        ->check(CLI::Range(1, 1'000'000));
    CLI::Option* clip =
        app.add_option("--clip", options.clip, "Play the clip of this name or index");
    app.add_option("--time", options.time, "Hold the clip at this many seconds")->needs(clip);
    app.footer(
        "Drag to orbit, right-drag to pan, scroll to zoom. F frames the model, the arrow keys\n"
        "switch clips, Space pauses, L loses the device, S swaps the API, Esc quits.\n\n"
        "Example: galley-view cooked robot.glb --clip Walk");
    app.set_version_flag("--version", "galley-view " GALLEY_VERSION);
}

std::uint32_t find_clip(const Model& model, const std::string& wanted) {
    try {
        return static_cast<std::uint32_t>(exporting::find_clip(model.animation(), wanted));
    } catch (const std::invalid_argument& error) {
        throw CLI::ValidationError("--clip", error.what());
    }
}

Picture draw_offscreen(DeviceContext& context, Scene& scene, Api api, const Shot& shot) {
    const Offscreen offscreen(api);
    const auto leave = [](DeviceContext* user) { user->remove_device(); };
    const std::unique_ptr<DeviceContext, decltype(leave)> on_device(&context);
    check(context.set_device(offscreen.renderer->device()));
    scene.draw(*offscreen.renderer, shot);
    return offscreen.renderer->read_frame();
}

void save_png(const Picture& picture, const std::string& path) {
    const TextureDescription description{
        .width = picture.size.width, .height = picture.size.height, .srgb = true};
    std::ofstream file(path, std::ios::binary);
    file << exporting::texture_to_png({description, {std::as_bytes(std::span(picture.pixels))}}, 0);
    file.close();
    if (!file) throw std::runtime_error(path + ": error: cannot write the file");
}

void view(const Options& options) {
    if (!std::isfinite(options.time.value_or(0))) {
        throw CLI::ValidationError("--time", "it is not a number of seconds");
    }
    DeviceContext context;
    ContentManager content(context);
    if (const Result<> mounted = content.mount(options.content); !mounted) {
        throw Failure(mounted.error().in(options.content));
    }
    StockContent stock(context);
    Scene scene(context, stock, check(content.load<Model>(options.name)), options.instances);

    Shot shot{.size = {options.size[0], options.size[1]}, .time = options.time.value_or(0)};
    if (options.clip) shot.clip = find_clip(scene.model(), *options.clip);
    scene.frame(shot);

    const Api api = options.device == "vulkan" ? Api::vulkan : Api::opengl;
    if (options.screenshot) {
        save_png(draw_offscreen(context, scene, api, shot), *options.screenshot);
    } else {
        run_in_window(content, scene, options.name, api, shot, !options.time);
    }
}

}  // namespace
}  // namespace galley::viewer

int main(int argc, char** argv) {
    CLI::App app("Draws a cooked model.", "galley-view");
    galley::viewer::Options options;
    galley::viewer::declare(app, options);
    try {
        app.parse(argc, argv);
        galley::viewer::view(options);
        return 0;
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
