#include "importers/gltf/animations.hpp"

#include "importers/gltf/accessor.hpp"

#include <algorithm>
#include <charconv>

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

/// What a channel animates.
struct Target {
    AnimatedProperty property{};
    /// None if the channel names no node.
    const PlacedNode* node = nullptr;
    /// For one morph weight, and not all of the mesh's.
    std::optional<std::size_t> morph_target;
};

/// Takes a slash and a number off the front of a JSON pointer.
std::optional<std::size_t> take_index(std::string_view& pointer) {
    if (!pointer.starts_with('/')) return std::nullopt;
    std::size_t index = 0;
    const char* end = pointer.data() + pointer.size();
    const auto [stop, error] = std::from_chars(pointer.data() + 1, end, index);
    pointer = {stop, end};
    return error == std::errc() ? std::optional(index) : std::nullopt;
}

/// KHR_animation_pointer, where it says `/nodes/3/rotation` or `/nodes/3/weights/0`.
std::optional<Target> pointed_at(const Json& json, const Hierarchy& hierarchy) {
    constexpr std::string_view nodes = "/nodes";
    std::string_view pointer = json.text("");
    if (!pointer.starts_with(nodes)) return std::nullopt;
    pointer.remove_prefix(nodes.size());
    const std::optional<std::size_t> node = take_index(pointer);
    if (!node || *node >= hierarchy.nodes.size()) json.fail("names no node");
    if (!pointer.starts_with('/')) return std::nullopt;

    const std::string_view name = pointer.substr(1, pointer.find('/', 1) - 1);
    pointer.remove_prefix(1 + name.size());
    const std::optional<AnimatedProperty> property = property_at(name);
    if (!property) return std::nullopt;
    Target target{*property, &hierarchy.nodes[*node]};
    if (property == AnimatedProperty::morph_weight) target.morph_target = take_index(pointer);
    return pointer.empty() ? std::optional(target) : std::nullopt;
}

/// None for what is neither a node's transform nor its morph weights.
std::optional<Target> read_target(const Json& json, const Hierarchy& hierarchy) {
    const std::string_view path = json["path"].text();
    if (path == "pointer") {
        return pointed_at(json.extension("KHR_animation_pointer")["pointer"], hierarchy);
    }
    const std::optional<AnimatedProperty> property = property_at(path);
    if (!property) return std::nullopt;
    return Target{*property, json["node"] ? &json["node"].in(hierarchy.nodes) : nullptr};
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
            const Json sampler = channel["sampler"].in(samplers);
            AnimationChannel keys{.interpolation = read_interpolation(sampler["interpolation"]),
                                  .times = read_floats(Accessor(document_, sampler["input"]), 1)};
            if (keys.times.empty()) continue;
            clip_.duration = std::max(clip_.duration, keys.times.back());

            const std::optional<Target> target = read_target(channel["target"], hierarchy_);
            is_whole = is_whole && target;
            if (target && target->node != nullptr) add(std::move(keys), *target, sampler["output"]);
        }
        return is_whole;
    }

private:
    void add(AnimationChannel keys, const Target& target, const Json& output) {
        if (!target.node->id) return;
        keys.property = target.property;
        const Accessor values(document_, output);
        const std::size_t count =
            keys.times.size() * (keys.interpolation == Interpolation::cubic ? 3 : 1);
        if (keys.property == AnimatedProperty::morph_weight) {
            add_weights(std::move(keys), target, values, count);
            return;
        }
        values.expect_count(count);
        keys.node = *target.node->id;
        keys.values = read_floats(values, keys.property == AnimatedProperty::rotation ? 4 : 3);
        clip_.channels.push_back(std::move(keys));
    }

    /// A glTF channel holds the weights of all of a mesh's targets, side by side.
    void add_weights(AnimationChannel keys, const Target& target, const Accessor& values,
                     std::size_t count) {
        const std::span<const NodeId> nodes = target.node->instances;
        if (nodes.empty()) return;
        const std::size_t in_mesh = scene_[*scene_[nodes[0]].mesh].morph_targets.size();
        const std::size_t first = target.morph_target.value_or(0);
        if (first >= in_mesh) return;
        const std::size_t targets = target.morph_target ? 1 : in_mesh;
        values.expect_count(count * targets);
        document_.account_for(nodes.size() * targets * (sizeof keys + 8 * count));
        const std::vector<float> weights = read_floats(values, 1);
        keys.values.resize(count);
        for (std::size_t column = 0; column < targets; ++column) {
            keys.morph_target = static_cast<std::uint32_t>(first + column);
            for (std::size_t i = 0; i < count; ++i) keys.values[i] = weights[i * targets + column];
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
