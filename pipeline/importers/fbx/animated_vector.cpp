#include "importers/fbx/animated_vector.hpp"

#include "importers/fbx/curve_reader.hpp"

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/gtc/quaternion.hpp>

namespace galley::pipeline::fbx {

namespace {

using Blend = AnimationLayer::Blend;

/// A part of a scale: two halves multiply to the whole.
glm::dvec3 partial_scale(const glm::dvec3& scale, double weight) {
    if (weight == 0) return glm::dvec3(1);
    return glm::sign(scale) * glm::pow(glm::abs(scale), glm::dvec3(weight));
}

}  // namespace

AnimatedVector::Number::Number(const Track& track, std::size_t component, double fallback,
                               const Document& document)
    : constant(track.defaults[component].value_or(fallback)) {
    if (track.curves[component] != nullptr)
        curve = read_curve(*track.curves[component], document, LevelKeys::merge);
    if (!curve.keys.empty() && curve.is_flat()) {
        constant = curve.keys.front().value;
        curve = {};
    }
}

AnimatedVector::AnimatedVector(const Target& target, const Take& take, const Document& document)
    : target_(target) {
    for (const Track& track : take.tracks_of(target.object, target.property)) {
        Contribution& contribution = layers_.emplace_back(Contribution{take.layers[track.layer]});
        AnimationLayer& layer = contribution.layer;
        if (track.layer == 0) layer.blend = Blend::replace;
        const bool multiplies = target.meaning == Meaning::scale && layer.multiplies_scale;
        const glm::dvec3 neutral =
            layer.blend == Blend::add ? glm::dvec3(multiplies ? 1 : 0) : target.rest;
        for (int i = 0; i < 3; ++i)
            contribution.numbers[i] = Number(track, i, neutral[i], document);

        const std::span<const Track> weights = take.tracks_of(layer.object, "Weight");
        contribution.weight_percent =
            Number(weights.empty() ? Track{} : weights.front(), 0, 100 * layer.weight, document);
    }
}

glm::dvec3 AnimatedVector::value(double time, Side side) const {
    glm::dvec3 result = target_.rest;
    for (const auto& [layer, numbers, weight_percent] : layers_) {
        const glm::dvec3 own(numbers[0].value(time, side), numbers[1].value(time, side),
                             numbers[2].value(time, side));
        const double weight = std::clamp(weight_percent.value(time, side) / 100, 0.0, 1.0);
        result = layer.blend == Blend::replace ? own : blend(layer, result, own, weight);
    }
    return result;
}

glm::dvec3 AnimatedVector::blend(const AnimationLayer& layer, const glm::dvec3& below,
                                 const glm::dvec3& own, double weight) const {
    const bool adds = layer.blend == Blend::add;
    if (target_.meaning == Meaning::rotation && layer.composes_rotation) {
        const glm::dquat lower = from_euler(below, target_.order);
        const glm::dquat upper = from_euler(own, target_.order);
        return to_euler(glm::slerp(lower, adds ? lower * upper : upper, weight), target_.order);
    }
    if (target_.meaning == Meaning::scale && layer.multiplies_scale) {
        return (adds ? below : partial_scale(below, 1 - weight)) * partial_scale(own, weight);
    }
    return (adds ? below : below * (1 - weight)) + own * weight;
}

void AnimatedVector::add_curves(std::vector<const Curve*>& curves) const {
    for (const auto& [layer, numbers, weight_percent] : layers_) {
        for (const Number* number : {&numbers[0], &numbers[1], &numbers[2], &weight_percent}) {
            if (!number->curve.keys.empty()) curves.push_back(&number->curve);
        }
    }
}

}  // namespace galley::pipeline::fbx
