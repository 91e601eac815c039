// From clips to poses.
#include "pose_values.hpp"

#include <galley/animation.hpp>
#include <galley/format/clip_stream.hpp>

#include <algorithm>
#include <cassert>

namespace galley {

namespace {

using namespace detail;
using namespace format::lanes;
using format::Interpolation;
using format::TrackProperty;

/// Lanes past `Width` hold nothing of use.
template <std::size_t Width>
Lanes value_at(const Track& track, float time) noexcept {
    if (track.times.size() == 1) return load4(track.first_value);
    const std::size_t key = format::last_not_after(track.times.first(track.times.size() - 1), time);
    const float start = track.times[key];
    const float end = track.times[key + 1];
    float t = 1;
    if (time < end) [[likely]] {
        const bool holds = track.interpolation == Interpolation::step || time <= start;
        t = holds ? 0 : (time - start) / (end - start);
    }
    if (track.interpolation == Interpolation::cubic) [[unlikely]] {
        const float* from = track.first_value + Width * (3 * key + 1);
        const Lanes value =
            hermite(load4(from), load4(from + Width) * (end - start),
                    load4(from + 2 * Width) * (end - start), load4(from + 3 * Width), t);
        return Width == 4 ? unit_rotation(value) : value;
    }
    const Lanes from = load4(track.first_value + Width * key);
    const Lanes to = load4(track.first_value + Width * (key + 1));
    return Width == 4 ? slerp(from, to, t) : mix(from, to, t);
}

void sample_track(const Track& track, float time, std::uint32_t target, Pose pose) noexcept {
    if (track.property == TrackProperty::rotation) {
        store4(pose.bones[target].rotation.data(), value_at<4>(track, time));
    } else if (track.property == TrackProperty::morph_weight) {
        pose.morph_weights[target] = value_at<1>(track, time)[0];
    } else {
        const Lanes value = value_at<3>(track, time);
        std::memcpy(value_in(pose.bones[target], track.property), &value, 3 * sizeof(float));
    }
}

/// Also makes 0 of a time that is no number.
float clamped(const AnimationClip& clip, float time) noexcept {
    return time > 0 ? std::min(time, clip.duration) : 0;
}

format::Vector3 blend(const format::Vector3& from, const format::Vector3& to,
                      float amount) noexcept {
    return first3(mix(load3(from.data()), load3(to.data()), amount));
}

}  // namespace

std::span<const float> Track::values() const noexcept {
    return {first_value, times.size() * width_of(property) * values_per_key(interpolation)};
}

const AnimationClip* ModelAnimation::find_clip(std::string_view name) const noexcept {
    const auto found = std::ranges::find(clips_, name, &AnimationClip::name);
    return found != clips_.end() ? &*found : nullptr;
}

void ModelAnimation::rest_pose(Pose pose) const noexcept {
    assert(pose.bones.size() >= bones_.size() && pose.morph_weights.size() >= rest_weights_.size());
    std::ranges::transform(bones_, pose.bones.begin(), &format::Bone::transform);
    std::ranges::copy(rest_weights_, pose.morph_weights.begin());
}

[[gnu::flatten]] void ModelAnimation::sample(const AnimationClip& clip, float time,
                                             Pose pose) const noexcept {
    rest_pose(pose);
    time = clamped(clip, time);
    for (const Track& track : clip.tracks) sample_track(track, time, track.target, pose);
}

void ModelAnimation::sample(const ModelAnimation& source, std::span<const std::uint32_t> binding,
                            const AnimationClip& clip, float time, Pose pose) const noexcept {
    assert(binding.size() >= source.binding_size());
    rest_pose(pose);
    time = clamped(clip, time);
    const auto bound = [&](TrackProperty property, std::uint32_t target) {
        return binding[target +
                       (property == TrackProperty::morph_weight ? source.bones_.size() : 0)];
    };
    for (const std::uint32_t held : clip.held) {
        const auto property = static_cast<TrackProperty>(held % 8);
        if (const std::uint32_t target = bound(property, held / 8); target != format::no_index) {
            std::copy_n(rest_value(source, property, held / 8), width_of(property),
                        posed_value(pose, property, target));
        }
    }
    for (const Track& track : clip.tracks) {
        const std::uint32_t target = bound(track.property, track.target);
        if (target != format::no_index) sample_track(track, time, target, pose);
    }
}

void blend_poses(Pose from, Pose to, float amount, Pose result) noexcept {
    assert(from.bones.size() == result.bones.size() && to.bones.size() == result.bones.size());
    assert(from.morph_weights.size() == result.morph_weights.size() &&
           to.morph_weights.size() == result.morph_weights.size());
    for (std::size_t i = 0; i < result.bones.size(); ++i) {
        const format::Transform& a = from.bones[i];
        const format::Transform& b = to.bones[i];
        const Lanes start = load4(a.rotation.data());
        const Lanes end = load4(b.rotation.data());
        format::Transform& blended = result.bones[i];
        store4(blended.rotation.data(), slerp(start, on_side_of(start, end), amount));
        blended.translation = blend(a.translation, b.translation, amount);
        blended.scale = blend(a.scale, b.scale, amount);
        blended.shear = blend(a.shear, b.shear, amount);
    }
    for (std::size_t i = 0; i < result.morph_weights.size(); ++i) {
        result.morph_weights[i] =
            from.morph_weights[i] * (1 - amount) + to.morph_weights[i] * amount;
    }
}

}  // namespace galley
