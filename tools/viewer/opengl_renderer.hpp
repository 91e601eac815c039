#pragma once

#include "renderer.hpp"

#include <galley/opengl_device.hpp>

#include <memory>

namespace galley::viewer {

/// Draws in the current context, which must end with it: that is what frees its objects.
/// `show_frame` fills the back buffer, and leaves the swap to the caller.
std::unique_ptr<Renderer> make_opengl_renderer(OpenGlDevice::GetProcAddress get_proc_address,
                                               bool in_window = false);

}  // namespace galley::viewer
