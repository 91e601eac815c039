// One node's part in a clip. A channel that never leaves its value at rest is left out.
#pragma once

#include "importers/fbx/accumulated_scales.hpp"
#include "importers/fbx/sampling.hpp"

#include <galley/pipeline/animation_content.hpp>

namespace galley::pipeline::fbx {

struct ClipSource {
    const Document& document;
    const Hierarchy& hierarchy;
    const Take& take;
    const AccumulatedScales& scales;
    Timeline timeline;
    SampleBudget& budget;
};

/// `slack` is how far the node may stray between keys, in its parent's space.
std::vector<AnimationChannel> transform_channels(const ClipSource& clip, NodeId node, double slack);

/// The node must have a mesh.
std::vector<AnimationChannel> morph_channels(const ClipSource& clip, NodeId node);

}  // namespace galley::pipeline::fbx
