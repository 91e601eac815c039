#include "export/glb/clips.hpp"

#include "export/posing.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace galley::exporting::glb {
namespace {

using format::Interpolation;
using format::TrackProperty;

/// How many straight pieces stand for a curve between two keys.
constexpr int pieces_of_a_curve = 32;

struct Channel {
    std::size_t node = 0;
    std::string_view path;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times;
    std::vector<float> values;

    void append(std::span<const float> value) {
        values.insert(values.end(), value.begin(), value.end());
    }

    /// What comes before a jump at the very start is never seen.
    void drop_keys_before_start() {
        const auto started = std::ranges::upper_bound(times, 0.0F) - times.begin();
        if (started < 2) return;
        values.erase(values.begin(),
                     values.begin() + (started - 1) * (values.size() / times.size()));
        times.erase(times.begin(), times.begin() + (started - 1));
    }

    /// Adds a key that changes nothing.
    void hold_until(float time) {
        const std::size_t size = values.size() / times.size();
        if (interpolation == Interpolation::cubic) {
            std::fill(values.end() - size / 3, values.end(), 0.0F);
        }
        std::vector<float> key(values.end() - size, values.end());
        if (interpolation == Interpolation::cubic) std::fill_n(key.begin(), size / 3, 0.0F);
        times.push_back(time);
        append(key);
    }
};

float just_before(float time) { return std::max(0.0F, std::nextafter(time, 0.0F)); }

/// glTF's times must rise, so the earlier keys of a jump move back by the least that a float can.
void separate_times(std::span<float> times) {
    for (std::size_t i = times.size() - 1; i > 0; --i) {
        times[i - 1] = std::min(times[i - 1], just_before(times[i]));
    }
    for (std::size_t i = 1; i < times.size(); ++i) {
        // Clear of denormals, which some readers take for zero.
        if (times[i] <= times[i - 1]) times[i] = std::nextafter(times[i - 1] + 1e-30F, INFINITY);
    }
}

/// Times between which straight lines follow all of `tracks`.
std::vector<float> times_to_sample(std::span<const Track> tracks) {
    std::vector<float> times;
    for (const Track& track : tracks) {
        const bool steps = track.interpolation == Interpolation::step;
        const bool curves =
            track.interpolation == Interpolation::cubic || track.property == TrackProperty::shear;
        times.push_back(track.times.front());
        for (std::size_t key = 1; key < track.times.size(); ++key) {
            const float from = track.times[key - 1];
            const float to = track.times[key];
            times.push_back(to);
            if (steps || from == to) {
                times.push_back(just_before(to));
            } else if (curves) {
                for (int piece = 1; piece < pieces_of_a_curve; ++piece) {
                    times.push_back(
                        std::lerp(from, to, static_cast<float>(piece) / pieces_of_a_curve));
                }
            }
        }
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

class ClipWriter {
public:
    ClipWriter(Document& document, const ModelAnimation& animation,
               std::span<const BoneNodes> nodes)
        : document_(document), animation_(animation), nodes_(nodes), pose_(animation) {
        for (const format::Deformer& deformer : animation.deformers()) {
            if (deformer.morph != format::no_index) morphed_[deformer.first_weight] = &deformer;
        }
    }

    void add(const AnimationClip& clip) {
        channels_.clear();
        std::map<const format::Deformer*, std::vector<Track>> weight_tracks;
        const auto add_track = [&](const Track& track) {
            if (track.property == TrackProperty::morph_weight) {
                const auto after = morphed_.upper_bound(track.target);
                if (after != morphed_.begin())
                    weight_tracks[std::prev(after)->second].push_back(track);
            } else if (track.property == TrackProperty::shear) {
                add_shear(clip, track);
            } else {
                add_keys(track);
            }
        };
        for (const Track& track : clip.tracks) add_track(track);
        for (const std::uint32_t held : clip.held) {
            add_track(rest_track(clip, held / 8, static_cast<TrackProperty>(held % 8)));
        }
        for (const auto& [deformer, tracks] : weight_tracks) add_weights(clip, *deformer, tracks);

        // A glTF animation has at least one channel, and ends with its last key.
        if (channels_.empty() && nodes_.empty()) return;
        if (channels_.empty()) add_keys(rest_track(clip, 0, TrackProperty::translation));
        const auto ends_early = [&](const Channel& c) { return c.times.back() < clip.duration; };
        if (std::ranges::all_of(channels_, ends_early)) channels_.front().hold_until(clip.duration);

        Json json{{"name", clip.name}};
        for (Channel& channel : channels_) write(channel, json);
        document_.add("animations", std::move(json));
    }

private:
    [[nodiscard]] Track rest_track(const AnimationClip& clip, std::uint32_t target,
                                   TrackProperty property) const {
        Track track{.target = target, .property = property, .times = {&clip.duration, 1}};
        if (property == TrackProperty::morph_weight) {
            track.first_value = &animation_.rest_weights()[target];
        } else {
            const format::Transform& rest = animation_.bones()[target].transform;
            const std::array values{rest.translation.data(), rest.rotation.data(),
                                    rest.scale.data(), rest.shear.data()};
            track.first_value = values.at(static_cast<std::size_t>(property));
        }
        return track;
    }

    void sample(const AnimationClip& clip, std::span<const Track> tracks, float time) {
        animation_.sample({.duration = clip.duration, .tracks = tracks}, time, pose_.view());
    }

    void add_keys(const Track& track) {
        constexpr std::array paths{"translation", "rotation", "scale"};
        const bool is_scale = track.property == TrackProperty::scale;
        Channel& channel =
            channels_.emplace_back(Channel{is_scale ? track.target : nodes_[track.target].first,
                                           paths.at(static_cast<std::size_t>(track.property)),
                                           track.interpolation,
                                           {track.times.begin(), track.times.end()}});
        channel.append(track.values());
        if (track.property != TrackProperty::rotation) return;

        const bool is_cubic = track.interpolation == Interpolation::cubic;
        for (std::size_t at = is_cubic ? 4 : 0; at < channel.values.size();
             at += is_cubic ? 12 : 4) {
            float* key = &channel.values[at];
            std::ranges::copy(as_unit({key[0], key[1], key[2], key[3]}), key);
        }
    }

    void add_shear(const AnimationClip& clip, const Track& track) {
        const std::vector<float> times = times_to_sample({&track, 1});
        for (std::size_t component = 0; component < 3; ++component) {
            const std::optional<std::size_t> outer = nodes_[track.target].shears[component];
            if (!outer) continue;
            std::array parts{Channel{.node = *outer, .path = "rotation", .times = times},
                             Channel{.node = *outer, .path = "scale", .times = times},
                             Channel{.node = *outer - 1, .path = "rotation", .times = times}};
            for (const float time : times) {
                sample(clip, {&track, 1}, time);
                const auto factors =
                    ShearFactors::of(component, pose_.bones[track.target].shear[component]);
                parts[0].append(factors.outer_rotation);
                parts[1].append(factors.outer_scale);
                parts[2].append(factors.inner_rotation);
            }
            std::ranges::move(parts, std::back_inserter(channels_));
        }
    }

    /// glTF keys all the weights of a node together.
    void add_weights(const AnimationClip& clip, const format::Deformer& deformer,
                     std::span<const Track> tracks) {
        if (!document_.at("nodes", deformer.bone).contains("mesh")) return;
        const std::size_t count = animation_.morphs()[deformer.morph].targets.size();
        Channel& channel = channels_.emplace_back(
            Channel{.node = deformer.bone, .path = "weights", .times = times_to_sample(tracks)});
        for (const float time : channel.times) {
            sample(clip, tracks, time);
            channel.append(std::span(pose_.morph_weights).subspan(deformer.first_weight, count));
        }
    }

    void write(Channel& channel, Json& json) {
        constexpr std::array interpolations{"STEP", "LINEAR", "CUBICSPLINE"};
        channel.drop_keys_before_start();
        // A spline has at least two keys.
        if (channel.interpolation == Interpolation::cubic && channel.times.size() == 1) {
            channel.hold_until(channel.times.front());
        }
        separate_times(channel.times);
        const std::size_t input = document_.add_floats(channel.times, 1);
        document_.set_range(input, channel.times, 1);
        std::size_t width = channel.path == "rotation" ? 4 : 3;
        if (channel.path == "weights") width = 1;

        const std::size_t sampler = json["samplers"].size();
        json["samplers"].push_back({{"input", input},
                                    {"output", document_.add_floats(channel.values, width)},
                                    {"interpolation", interpolations.at(static_cast<std::size_t>(
                                                          channel.interpolation))}});
        json["channels"].push_back(
            {{"sampler", sampler}, {"target", {{"node", channel.node}, {"path", channel.path}}}});
    }

    Document& document_;
    const ModelAnimation& animation_;
    std::span<const BoneNodes> nodes_;
    OwnedPose pose_;
    /// By their first weights.
    std::map<std::uint32_t, const format::Deformer*> morphed_;
    std::vector<Channel> channels_;
};

}  // namespace

void add_clips(Document& document, const ModelAnimation& animation,
               std::span<const BoneNodes> nodes) {
    ClipWriter writer(document, animation, nodes);
    for (const AnimationClip& clip : animation.clips()) writer.add(clip);
}

}  // namespace galley::exporting::glb
