#pragma once

#include "egl_context.hpp"
#include "opengl_renderer.hpp"
#include "vulkan_renderer.hpp"

#include <optional>

namespace galley::viewer {

/// A device and a renderer that need no display.
struct Offscreen {
    explicit Offscreen(Api api, const VulkanOptions& options = {}) {
        if (api == Api::vulkan) {
            renderer = make_vulkan_renderer(vulkan.emplace(options));
        } else {
            egl.emplace(api == Api::opengl_es);
            renderer = make_opengl_renderer(EglContext::get_proc_address);
        }
    }

    std::optional<EglContext> egl;
    std::optional<VulkanGpu> vulkan;
    std::unique_ptr<Renderer> renderer;
};

}  // namespace galley::viewer
