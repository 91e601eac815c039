#pragma once

#include "scene.hpp"

#include <galley/content_manager.hpp>

#include <string>

namespace galley::viewer {

/// Shows `scene` in a window until the user closes it, and reloads what changes in `content`.
void run_in_window(ContentManager& content, Scene& scene, const std::string& name, Api api,
                   const Shot& shot, bool playing);

}  // namespace galley::viewer
