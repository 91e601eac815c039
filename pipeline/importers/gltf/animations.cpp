#include "importers/gltf/animations.hpp"

#include "importers/gltf/accessor.hpp"

#include <algorithm>

namespace galley::pipeline::gltf {

namespace {

Interpolation read_interpolation(const Json& json) {
    const std::string_view name = json.text("LINEAR");
    if (name == "STEP") return Interpolation::step;
    if (name == "CUBICSPLINE") return Interpolation::cubic;
    if (name != "LINEAR") json.fail("must be STEP, LINEAR or CUBICSPLINE");
    return Interpolation::linear;
}

std::optional<AnimatedProperty> property_at(std::string_view path) {
    if (path == "translation") return AnimatedProperty::translation;
    if (path == "rotation") return AnimatedProperty::rotation;
    if (path == "scale") return AnimatedProperty::scale;
    if (path == "weights") return AnimatedProperty::morph_weight;
    return std::nullopt;
}

std::vector<float> read_floats(const Accessor& accessor, std::size_t components) {
    accessor.expect_components(components, components);
    std::vector<float> values(accessor.count() * components);
    accessor.read(values);
    return values;
}

class ClipReader {
public:
    ClipReader(const Document& document, const Hierarchy& hierarchy, const SceneContent& scene,
               AnimationContent& clip)
        : document_(document), hierarchy_(hierarchy), scene_(scene), clip_(clip) {}

    /// Returns false if it animates something other than nodes.
    bool read(const Json& json) {
        clip_.name = json["name"].text("");
        const std::vector<Json> samplers = json["samplers"].items();
        const std::vector<Json> channels = json["channels"].items();
        clip_.channels.reserve(channels.size());
        bool is_whole = true;
        for (const Json& channel : channels) {
            const Json& sampler = channel["sampler"].in(samplers);
            AnimationChannel keys{.interpolation = read_interpolation(sampler["interpolation"]),
                                  .times = read_floats(Accessor(document_, sampler["input"]), 1)};
            if (keys.times.empty()) continue;
            clip_.duration = std::max(clip_.duration, keys.times.back());

            const Json target = channel["target"];
            const auto property = property_at(target["path"].text());
            is_whole = is_whole && property;
            if (!property || !target["node"]) continue;
            keys.property = *property;
            add(std::move(keys), target["node"].in(hierarchy_.nodes), sampler["output"]);
        }
        return is_whole;
    }

private:
    void add(AnimationChannel keys, const PlacedNode& node, const Json& output) {
        if (!node.id) return;
        const Accessor values(document_, output);
        const std::size_t count =
            keys.times.size() * (keys.interpolation == Interpolation::cubic ? 3 : 1);
        if (keys.property == AnimatedProperty::morph_weight) {
            add_weights(std::move(keys), node.instances, values, count);
            return;
        }
        values.expect_count(count);
        keys.node = *node.id;
        keys.values = read_floats(values, keys.property == AnimatedProperty::rotation ? 4 : 3);
        clip_.channels.push_back(std::move(keys));
    }

    /// A glTF channel holds the weights of all of a mesh's targets, side by side.
    void add_weights(AnimationChannel keys, std::span<const NodeId> nodes, const Accessor& values,
                     std::size_t count) {
        if (nodes.empty()) return;
        const std::size_t targets = scene_[*scene_[nodes[0]].mesh].morph_targets.size();
        if (targets == 0) return;
        values.expect_count(count * targets);
        document_.account_for(nodes.size() * targets * (sizeof keys + 8 * count));
        const std::vector<float> weights = read_floats(values, 1);
        keys.values.resize(count);
        for (keys.morph_target = 0; keys.morph_target < targets; ++keys.morph_target) {
            for (std::size_t i = 0; i < count; ++i) {
                keys.values[i] = weights[i * targets + keys.morph_target];
            }
            for (const NodeId node : nodes) {
                keys.node = node;
                clip_.channels.push_back(keys);
            }
        }
    }

    const Document& document_;
    const Hierarchy& hierarchy_;
    const SceneContent& scene_;
    AnimationContent& clip_;
};

}  // namespace

std::vector<AnimationContent> read_animations(const Document& document, const Hierarchy& hierarchy,
                                              const SceneContent& scene, BuildContext& context) {
    const std::vector<Json> animations = document.root()["animations"].items();
    std::vector<AnimationContent> clips(animations.size());
    std::atomic<bool> are_whole = true;
    document.for_each(clips.size(), [&](std::size_t i) {
        if (!ClipReader(document, hierarchy, scene, clips[i]).read(animations[i]))
            are_whole = false;
    });
    if (!are_whole) {
        context.warn({}, "animation of anything but node transforms and morph weights is skipped");
    }
    return clips;
}

}  // namespace galley::pipeline::gltf
