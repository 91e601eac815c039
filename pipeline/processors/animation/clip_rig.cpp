#include "processors/animation/clip_rig.hpp"

#include <algorithm>
#include <unordered_map>

namespace galley::pipeline::animation {

std::vector<RigBone> rig_of(const SceneContent& scene, const ModelShape& shape,
                            std::span<const Curve> curves) {
    std::unordered_map<NodeId, std::uint32_t> places;
    curves = {curves.begin(),
              std::ranges::find(curves, TrackProperty::morph_weight, &Curve::property)};
    if (curves.empty()) return {};
    // Parents come first, so nothing before this node moves.
    const NodeId first = std::ranges::min_element(curves, {}, &Curve::node)->node;
    std::vector<NodeId> nodes;
    for (const Curve& curve : curves) {
        for (std::optional node = curve.node;
             node && *node >= first && places.try_emplace(*node).second;
             node = scene[*node].parent) {
            nodes.push_back(*node);
        }
    }
    std::ranges::sort(nodes);
    std::vector<RigBone> rig;
    rig.reserve(nodes.size());
    for (const NodeId node : nodes) {
        const auto& parent = scene[node].parent;
        places[node] = static_cast<std::uint32_t>(rig.size());
        rig.push_back({node, parent && *parent >= first ? places[*parent] : format::no_index,
                       &shape.nodes[index_of(node)].base, &scene[node].transform});
    }
    for (const Curve& curve : curves) {
        rig[places[curve.node]].curves[static_cast<std::size_t>(curve.property)] = &curve;
    }

    std::vector<bool> moves(rig.size());
    for (std::size_t i = 0; i < rig.size(); ++i) {
        RigBone& bone = rig[i];
        moves[i] = bone.curves != decltype(bone.curves){} ||
                   (bone.parent != format::no_index && moves[bone.parent]);
        if (!moves[i]) continue;
        bone.cargo = shape.nodes[index_of(bone.node)].own;
        for (const NodeId child : scene[bone.node].children) {
            if (places.contains(child)) continue;
            bone.cargo.add(shape.nodes[index_of(child)].branch, scene[child].transform);
        }
    }
    for (std::size_t i = rig.size(); i-- > 0;) {
        RigBone& bone = rig[i];
        bone.bears_vertices = bone.bears_vertices || !bone.cargo.box.empty();
        if (bone.bears_vertices && bone.parent != format::no_index)
            rig[bone.parent].bears_vertices = true;
    }
    return rig;
}

}  // namespace galley::pipeline::animation
