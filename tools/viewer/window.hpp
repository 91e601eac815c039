#pragma once

#include "renderer.hpp"
#include "vulkan_gpu.hpp"

#include <memory>
#include <optional>
#include <string>
#include <vector>

struct GLFWwindow;

namespace galley::viewer {

/// What the user did since the last frame.
struct Input {
    /// GLFW's codes, which are capital letters for the letter keys.
    std::vector<int> keys;
    /// In fractions of the window's height, to the right and down.
    std::array<float, 2> left_drag{};
    std::array<float, 2> right_drag{};
    float scroll = 0;
    /// The window needs its picture again.
    bool uncovered = false;
    bool closing = false;

    bool operator==(const Input&) const = default;
};

/// A window with a device and a renderer. GLFW ties a window to one API, which is not ES.
class Window {
public:
    /// Throws `std::runtime_error` if there is no display.
    Window(Api api, Size size);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    [[nodiscard]] Api api() const { return api_; }
    [[nodiscard]] Renderer& renderer() { return *renderer_; }
    /// In pixels; 0 while it is minimised.
    [[nodiscard]] Size size() const;

    void set_title(const std::string& title);
    /// Waits for input, but no longer than `seconds`.
    Input take_input(double seconds);
    /// False if the frame must be drawn again.
    [[nodiscard]] bool show_frame();
    /// Ends the device and its window, and opens others in their place.
    void replace_device(Api api);

private:
    void open(int width, int height);
    void move_cursor(double x, double y);

    Api api_;
    /// Where the last window was.
    struct {
        int x, y, width, height;
    } place_{};
    Input input_;
    std::array<double, 2> cursor_{};
    std::shared_ptr<GLFWwindow> window_;
    std::optional<VulkanGpu> gpu_;
    std::unique_ptr<Renderer> renderer_;
};

}  // namespace galley::viewer
