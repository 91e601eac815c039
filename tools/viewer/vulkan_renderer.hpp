#pragma once

#include "renderer.hpp"
#include "vulkan_gpu.hpp"

#include <memory>

namespace galley::viewer {

/// `gpu` must outlive it, and needs a surface for `show_frame`. It waits for each frame to finish.
std::unique_ptr<Renderer> make_vulkan_renderer(const VulkanGpu& gpu);

}  // namespace galley::viewer
