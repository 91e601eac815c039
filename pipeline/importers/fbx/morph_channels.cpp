#include "importers/fbx/blend_shapes.hpp"
#include "importers/fbx/channels.hpp"

#include <cmath>

namespace galley::pipeline::fbx {

namespace {

/// A blend channel's percentage.
struct SliderMotion {
    using State = double;
    static constexpr double slack = 0.01;

    AnimatedVector percent;

    [[nodiscard]] double at(double time, Side side) const { return percent.value(time, side).x; }
    [[nodiscard]] static bool jumps(double before, double after) { return before != after; }
    [[nodiscard]] static bool has_one_way(double /*from*/, double /*to*/) { return true; }
    [[nodiscard]] static bool is_halfway(double from, double middle, double to) {
        return !(std::abs((from + to) / 2 - middle) > slack + 1e-7 * std::abs(middle));
    }
};

/// The weight of a shape bends where the slider passes 0, the shape, or the shapes beside it.
std::vector<double> bends_of(const BlendChannel& slider, std::size_t shape) {
    std::vector<double> bends{0};
    const std::size_t end = std::min(shape + 2, slider.shapes.size());
    for (std::size_t i = std::max<std::size_t>(shape, 1) - 1; i < end; ++i) {
        bends.push_back(slider.shapes[i].full_at);
    }
    std::ranges::sort(bends);
    return bends;
}

AnimationChannel weight_channel(const BlendChannel& slider, std::size_t shape,
                                std::span<const Sample<double>> samples, const Timeline& timeline) {
    AnimationChannel channel{.property = AnimatedProperty::morph_weight};
    const auto add_key = [&](double time, double percent) {
        channel.times.push_back(timeline.seconds_at(time));
        channel.values.push_back(static_cast<float>(slider.weight(shape, percent)));
    };
    const std::vector<double> bends = bends_of(slider, shape);
    const Sample<double>* from = samples.data();
    for (const Sample<double>& to : samples) {
        for (std::size_t i = 0; i < bends.size() && from->time < to.time; ++i) {
            const double bend = bends[to.state > from->state ? i : bends.size() - 1 - i];
            if ((bend - from->state) * (to.state - bend) > 0) {
                const double fraction = (bend - from->state) / (to.state - from->state);
                add_key(std::lerp(from->time, to.time, fraction), bend);
            }
        }
        add_key(to.time, to.state);
        from = &to;
    }
    return channel;
}

}  // namespace

std::vector<AnimationChannel> morph_channels(const ClipSource& clip, NodeId node) {
    std::vector<AnimationChannel> channels;
    std::size_t target_count = 0;
    for (const BlendChannel& slider : read_blend_channels(clip.hierarchy[node], clip.document)) {
        const std::size_t first_target =
            std::exchange(target_count, target_count + slider.shapes.size());
        const SliderMotion motion{
            {{slider.driver, slider.property, glm::dvec3(slider.rest_percent)},
             clip.take,
             clip.document}};
        std::vector<const Curve*> curves;
        motion.percent.add_curves(curves);
        const auto samples = MotionSampler(motion, clip.timeline).sample(curves);
        const auto is_at_rest = [&](const auto& sample) {
            return sample.state == slider.rest_percent;
        };
        if (std::ranges::all_of(samples, is_at_rest)) continue;

        clip.budget.spend(samples.size() * slider.shapes.size());
        for (std::size_t shape = 0; shape < slider.shapes.size(); ++shape) {
            auto& channel =
                channels.emplace_back(weight_channel(slider, shape, samples, clip.timeline));
            channel.node = node;
            channel.morph_target = static_cast<std::uint32_t>(first_target + shape);
        }
    }
    return channels;
}

}  // namespace galley::pipeline::fbx
