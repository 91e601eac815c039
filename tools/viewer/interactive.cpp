#include "interactive.hpp"

#include "failure.hpp"
#include "window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <cmath>

namespace galley::viewer {
namespace {

constexpr double seconds_between_reloads = 0.015;

constexpr auto report_reload = [](std::string_view name, const Result<>& outcome) {
    fmt::print(stderr, "{}\n",
               outcome ? fmt::format("{}: reloaded", name) : describe(outcome.error().in(name)));
};

class Interactive {
public:
    Interactive(ContentManager& content, Scene& scene, const std::string& name, Api api,
                const Shot& shot, bool playing)
        : content_(content),
          context_(content.context()),
          scene_(scene),
          name_(name),
          shot_(shot),
          playing_(playing),
          window_(api, shot.size) {}
    ~Interactive() { context_.remove_device(); }

    void run() {
        check(context_.set_device(window_.renderer().device()));
        while (!closing_) {
            try {
                step();
            } catch (const Failure& failure) {
                if (failure.code() == ErrorCode::device_lost) {
                    lost_ = true;
                } else if (!has_drawn_) {
                    throw;
                } else if (last_failure_ != failure.what()) {
                    // A reload brought something that cannot be drawn, and the next may mend it.
                    last_failure_ = failure.what();
                    fmt::print(stderr, "{}\n", last_failure_);
                }
            }
        }
    }

private:
    void step() {
        const bool moving = playing_ && clip() != nullptr;
        const Input input = window_.take_input(moving ? 0 : seconds_between_reloads);
        if (moving || lost_ || input != Input{} || window_.size() != shot_.size)
            needs_frame_ = true;
        handle(input);
        if (std::exchange(lost_, false)) {
            context_.lose_device();
            window_.replace_device(window_.api());
            check(context_.reset_device(window_.renderer().device()));
        }

        const double now = glfwGetTime();
        const auto elapsed = static_cast<float>(now - std::exchange(last_step_, now));
        if (moving && clip() && clip()->duration > 0) {
            shot_.time = std::fmod(shot_.time + elapsed, clip()->duration);
        }
        if (now - last_reload_ >= seconds_between_reloads) {
            last_reload_ = now;
            if (content_.reload_changes(report_reload) > 0) needs_frame_ = true;
        }
        check(context_.update());

        const Size size = window_.size();
        if (size.width == 0 || size.height == 0) return;
        if (!std::exchange(needs_frame_, false)) return;
        shot_.size = size;
        show_title(scene_.draw(window_.renderer(), shot_));
        needs_frame_ = !window_.show_frame();
        has_drawn_ = true;
        last_failure_.clear();
    }

    void handle(const Input& input) {
        closing_ = input.closing;
        shot_.camera.orbit(-4 * input.left_drag[0], 4 * input.left_drag[1]);
        shot_.camera.pan(-input.right_drag[0], input.right_drag[1]);
        shot_.camera.distance *= std::pow(0.88F, input.scroll);
        for (const int key : input.keys) {
            switch (key) {
                case GLFW_KEY_ESCAPE: closing_ = true; break;
                case GLFW_KEY_F: scene_.frame(shot_); break;
                case GLFW_KEY_L: lost_ = true; break;
                case GLFW_KEY_S: swap_api(); break;
                case GLFW_KEY_SPACE: playing_ = !playing_; break;
                case GLFW_KEY_LEFT: step_clip(-1); break;
                case GLFW_KEY_RIGHT: step_clip(1); break;
                default: break;
            }
        }
    }

    void swap_api() {
        const Api old = window_.api();
        context_.remove_device();
        try {
            window_.replace_device(old == Api::vulkan ? Api::opengl : Api::vulkan);
        } catch (const std::runtime_error& error) {
            fmt::print(stderr, "{}\n", error.what());
            window_.replace_device(old);
        }
        check(context_.set_device(window_.renderer().device()));
    }

    /// The pose at rest comes after the last clip.
    void step_clip(int step) {
        const auto rest = static_cast<std::uint32_t>(scene_.model().animation().clips().size());
        shot_.clip = (std::min(shot_.clip, rest) + rest + 1 + step) % (rest + 1);
        shot_.time = 0;
    }

    [[nodiscard]] const AnimationClip* clip() const {
        const std::span clips = scene_.model().animation().clips();
        return shot_.clip < clips.size() ? &clips[shot_.clip] : nullptr;
    }

    void show_title(const FrameCounts& counts) {
        std::string title = fmt::format("{} | {} | {} in view, {} draws, {} triangles", name_,
                                        window_.api() == Api::vulkan ? "Vulkan" : "OpenGL",
                                        counts.instances, counts.draws, counts.triangles);
        if (clip()) title += fmt::format(" | clip {}: {}", shot_.clip, clip()->name);
        window_.set_title(title);
    }

    ContentManager& content_;
    DeviceContext& context_;
    Scene& scene_;
    const std::string& name_;
    Shot shot_;
    bool playing_;
    Window window_;
    bool closing_ = false;
    bool lost_ = false;
    bool has_drawn_ = false;
    bool needs_frame_ = true;
    double last_step_ = glfwGetTime();
    double last_reload_ = 0;

    std::string last_failure_;
};

}  // namespace

void run_in_window(ContentManager& content, Scene& scene, const std::string& name, Api api,
                   const Shot& shot, bool playing) {
    Interactive(content, scene, name, api, shot, playing).run();
}

}  // namespace galley::viewer
