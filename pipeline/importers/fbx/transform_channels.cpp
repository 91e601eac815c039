#include "importers/fbx/channels.hpp"

#include <glm/gtc/quaternion.hpp>
#include <glm/vector_relational.hpp>

#include <cmath>

namespace galley::pipeline::fbx {

namespace {

/// In radians, or as a share of a scale.
constexpr float relative_slack = 1e-4F;
/// What rounding to float alone can do.
constexpr float relative_noise = 5e-7F;

glm::vec4 numbers_of(const Transform& transform, AnimatedProperty property) {
    const glm::quat& rotation = transform.rotation;
    switch (property) {
        case AnimatedProperty::translation: return {transform.translation, 0};
        case AnimatedProperty::rotation: return {rotation.x, rotation.y, rotation.z, rotation.w};
        case AnimatedProperty::scale: return {transform.scale, 0};
        default: return {transform.shear, 0};
    }
}

constexpr std::array properties{AnimatedProperty::translation, AnimatedProperty::rotation,
                                AnimatedProperty::scale, AnimatedProperty::shear};

/// Whether one property differs by more than `slack` and rounding.
bool differ(const Transform& one, const Transform& other, AnimatedProperty property, float slack) {
    const glm::vec4 first = numbers_of(one, property);
    glm::vec4 second = numbers_of(other, property);
    if (first == second) return false;
    if (property == AnimatedProperty::rotation && glm::dot(first, second) < 0) second = -second;
    const float size = glm::length(first);
    return glm::distance(first, second) > slack + relative_noise * size;
}

class NodeMotion {
public:
    struct State {
        Transform transform;
        /// The transform alone would hide whole turns.
        glm::vec3 degrees;
    };

    NodeMotion(const ClipSource& clip, const Node& node, double slack)
        : hierarchy_(clip.hierarchy),
          node_(node),
          scales_(clip.scales),
          parent_(node.inheritance != Inheritance::whole ? node.parent : std::nullopt),
          slack_(static_cast<float>(slack)) {
        for (std::size_t index = 0; index < part_names.size(); ++index) {
            AnimatedVector part = animate(node, static_cast<Part>(index), clip.take, clip.document);
            if (part.is_animated()) parts_.emplace_back(static_cast<Part>(index), std::move(part));
        }
    }

    [[nodiscard]] std::vector<const Curve*> curves() const {
        std::vector<const Curve*> found;
        for (const auto& [part, vector] : parts_) vector.add_curves(found);
        scales_.add_curves(parent_, found);
        scales_.add_curves(node_.scale_source, found);
        return found;
    }

    [[nodiscard]] State at(double time, Side side) const {
        Pose pose = node_.rest;
        for (const auto& [part, vector] : parts_) pose[part] = vector.value(time, side);
        const InheritedScale inherited{scales_.value(parent_, time, side),
                                       scales_.value(node_.scale_source, time, side)};
        return {hierarchy_.fold(node_, pose, inherited), pose[Part::rotation]};
    }

    [[nodiscard]] static bool jumps(const State& before, const State& after) {
        return std::ranges::any_of(properties, [&](AnimatedProperty property) {
            return differ(before.transform, after.transform, property, 0);
        });
    }

    /// Under a quarter turn the short way is meant, even where the angles wrap or flip.
    [[nodiscard]] static bool has_one_way(const State& from, const State& to) {
        constexpr float cosine_of_half = 0.7071F;
        return std::abs(glm::dot(from.transform.rotation, to.transform.rotation)) > cosine_of_half;
    }

    [[nodiscard]] bool is_halfway(const State& from, const State& middle, const State& to) const {
        if (glm::distance(from.degrees, middle.degrees) > 45) return false;
        const Transform& first = from.transform;
        const Transform& last = to.transform;
        const glm::quat near_end =
            glm::dot(first.rotation, last.rotation) < 0 ? -last.rotation : last.rotation;
        const Transform guess{(first.translation + last.translation) / 2.0F,
                              glm::normalize(first.rotation + near_end),
                              (first.scale + last.scale) / 2.0F, (first.shear + last.shear) / 2.0F};
        const float size = std::max(glm::length(first.scale), glm::length(last.scale));
        return !differ(middle.transform, guess, AnimatedProperty::rotation, relative_slack / 2) &&
               !differ(middle.transform, guess, AnimatedProperty::translation, slack_) &&
               !differ(middle.transform, guess, AnimatedProperty::scale, relative_slack * size) &&
               !differ(middle.transform, guess, AnimatedProperty::shear, relative_slack);
    }

private:
    const Hierarchy& hierarchy_;
    const Node& node_;
    std::vector<std::pair<Part, AnimatedVector>> parts_;
    const AccumulatedScales& scales_;
    /// The node whose scale this one has to undo.
    std::optional<NodeId> parent_;
    float slack_;
};

using Samples = std::span<const Sample<NodeMotion::State>>;

bool ever_differs(Samples samples, const Transform& from, AnimatedProperty property) {
    return std::ranges::any_of(samples, [&](const auto& sample) {
        return differ(from, sample.state.transform, property, 0);
    });
}

AnimationChannel make_channel(Samples samples, AnimatedProperty property,
                              const Timeline& timeline) {
    if (!ever_differs(samples, samples.front().state.transform, property))
        samples = samples.first(1);
    const int width = property == AnimatedProperty::rotation ? 4 : 3;
    AnimationChannel channel{.property = property};
    channel.times.reserve(samples.size());
    channel.values.reserve(samples.size() * width);
    glm::vec4 previous(0);
    for (const auto& [time, state] : samples) {
        glm::vec4 value = numbers_of(state.transform, property);
        if (property == AnimatedProperty::rotation && glm::dot(value, previous) < 0) value = -value;
        const float seconds = timeline.seconds_at(time);
        // Another property's jump is none of this one's.
        if (!channel.times.empty() && seconds == channel.times.back() && value == previous)
            continue;
        channel.times.push_back(seconds);
        for (int i = 0; i < width; ++i) channel.values.push_back(value[i]);
        previous = value;
    }
    return channel;
}

}  // namespace

std::vector<AnimationChannel> transform_channels(const ClipSource& clip, NodeId node,
                                                 double slack) {
    const NodeMotion motion(clip, clip.hierarchy[node], slack);
    const auto samples = MotionSampler(motion, clip.timeline).sample(motion.curves());
    clip.budget.spend(samples.size());

    const Transform rest = clip.hierarchy.rest_transform(clip.hierarchy[node]);
    std::vector<AnimationChannel> channels;
    for (const AnimatedProperty property : properties) {
        if (!ever_differs(samples, rest, property)) continue;
        channels.emplace_back(make_channel(samples, property, clip.timeline)).node = node;
    }
    return channels;
}

}  // namespace galley::pipeline::fbx
