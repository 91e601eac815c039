#pragma once

#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/scene_content.hpp>

namespace galley::pipeline::animation {

/// Leaves joints and weights as `prepare_animation` says. A vertex with no weight is bound to its
/// mesh's own node, which joins the skin. A node whose mesh has no weights at all loses its skin.
void prepare_skins(SceneContent& scene, BuildContext& context);

}  // namespace galley::pipeline::animation
