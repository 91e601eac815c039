#include "window.hpp"

#include "opengl_renderer.hpp"
#include "vulkan_renderer.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <stdexcept>
#include <utility>

namespace galley::viewer {
namespace {

[[noreturn]] void fail() {
    const char* cause = nullptr;
    glfwGetError(&cause);
    throw std::runtime_error(std::string("galley-view: error: cannot open a window (") +
                             (cause ? cause : "no cause given") + "); --screenshot needs none");
}

Window& owner(GLFWwindow* window) {
    return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

VulkanOptions window_options(GLFWwindow* window) {
    std::uint32_t count = 0;
    const char** extensions = glfwGetRequiredInstanceExtensions(&count);
    if (!extensions) fail();
    return {{extensions, count}, [window](VkInstance instance) {
                VkSurfaceKHR surface = nullptr;
                check(glfwCreateWindowSurface(instance, window, nullptr, &surface));
                return surface;
            }};
}

}  // namespace

Window::Window(Api api, Size size) : api_(api) {
    if (!glfwInit()) fail();
    open(static_cast<int>(size.width), static_cast<int>(size.height));
    glfwShowWindow(window_.get());
}

Size Window::size() const {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window_.get(), &width, &height);
    return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

void Window::set_title(const std::string& title) {
    glfwSetWindowTitle(window_.get(), title.c_str());
}

Input Window::take_input(double seconds) {
    glfwWaitEventsTimeout(seconds);
    input_.closing = glfwWindowShouldClose(window_.get());
    return std::exchange(input_, {});
}

bool Window::show_frame() {
    const bool shown = renderer_->show_frame();
    if (api_ != Api::vulkan) glfwSwapBuffers(window_.get());
    return shown;
}

void Window::replace_device(Api api) {
    if (window_) {
        glfwGetWindowPos(window_.get(), &place_.x, &place_.y);
        glfwGetWindowSize(window_.get(), &place_.width, &place_.height);
    }
    renderer_.reset();
    gpu_.reset();
    window_.reset();
    api_ = api;
    open(place_.width, place_.height);
    glfwSetWindowPos(window_.get(), place_.x, place_.y);
    glfwShowWindow(window_.get());
}

void Window::open(int width, int height) {
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CLIENT_API, api_ == Api::vulkan ? GLFW_NO_API : GLFW_OPENGL_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, GLFW_LOSE_CONTEXT_ON_RESET);
    GLFWwindow* window = glfwCreateWindow(width, height, "galley-view", nullptr, nullptr);
    if (!window) fail();
    window_.reset(window, glfwDestroyWindow);

    glfwSetWindowUserPointer(window, this);
    glfwGetCursorPos(window, &cursor_[0], &cursor_[1]);
    glfwSetKeyCallback(window, [](GLFWwindow* from, int key, int, int action, int) {
        if (action == GLFW_PRESS) owner(from).input_.keys.push_back(key);
    });
    glfwSetWindowRefreshCallback(window,
                                 [](GLFWwindow* from) { owner(from).input_.uncovered = true; });
    glfwSetScrollCallback(window, [](GLFWwindow* from, double, double y) {
        owner(from).input_.scroll += static_cast<float>(y);
    });
    glfwSetCursorPosCallback(
        window, [](GLFWwindow* from, double x, double y) { owner(from).move_cursor(x, y); });

    if (api_ == Api::vulkan) {
        renderer_ = make_vulkan_renderer(gpu_.emplace(window_options(window)));
    } else {
        glfwMakeContextCurrent(window);
        glfwSwapInterval(1);
        renderer_ = make_opengl_renderer(glfwGetProcAddress, true);
    }
}

void Window::move_cursor(double x, double y) {
    const auto [old_x, old_y] = std::exchange(cursor_, {x, y});
    int height = 0;
    glfwGetWindowSize(window_.get(), nullptr, &height);
    for (const int button : {GLFW_MOUSE_BUTTON_LEFT, GLFW_MOUSE_BUTTON_RIGHT}) {
        if (height == 0 || glfwGetMouseButton(window_.get(), button) != GLFW_PRESS) continue;
        auto& drag = button == GLFW_MOUSE_BUTTON_LEFT ? input_.left_drag : input_.right_drag;
        drag[0] += static_cast<float>((x - old_x) / height);
        drag[1] += static_cast<float>((y - old_y) / height);
    }
}

}  // namespace galley::viewer
