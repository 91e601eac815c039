#include "processors/animation/clip_sources.hpp"

#include "processors/animation/curve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace galley::pipeline::animation {

namespace {

/// A range may end this many seconds after its take, as a rounded length does.
constexpr float overrun = 0.01F;

std::span<const MorphTargetContent> targets_of(const SceneContent& scene, NodeId node) {
    if (!scene[node].mesh) return {};
    return scene[*scene[node].mesh].morph_targets;
}

void drop_stray_weights(SceneContent& scene) {
    for (AnimationContent& clip : scene.animations) {
        std::erase_if(clip.channels, [&](const AnimationChannel& keys) {
            return keys.property == AnimatedProperty::morph_weight &&
                   keys.morph_target >= targets_of(scene, keys.node).size();
        });
    }
}

/// For each node of `source`, its namesake in `model`. Several of one name pair off in order.
std::vector<std::optional<NodeId>> match_nodes(const SceneContent& source,
                                               const SceneContent& model) {
    std::multimap<std::string_view, NodeId> unmatched;
    for (std::size_t i = 0; i < model.nodes.size(); ++i) {
        unmatched.emplace(model.nodes[i].name, id_at<NodeId>(i));
    }
    std::vector<std::optional<NodeId>> matches(source.nodes.size());
    for (std::size_t i = 0; i < matches.size(); ++i) {
        const auto found = unmatched.lower_bound(source.nodes[i].name);
        if (found == unmatched.end() || found->first != source.nodes[i].name) continue;
        matches[i] = found->second;
        unmatched.erase(found);
    }
    return matches;
}

/// Points a channel of `source` at `model`, or returns the name that the model lacks.
std::optional<std::string> rebind(AnimationChannel& keys, const SceneContent& source,
                                  const SceneContent& model, std::optional<NodeId> node) {
    if (!node) return source[keys.node].name;
    if (keys.property == AnimatedProperty::morph_weight) {
        const std::string& name = targets_of(source, keys.node)[keys.morph_target].name;
        const auto offered = targets_of(model, *node);
        if (keys.morph_target >= offered.size() || offered[keys.morph_target].name != name) {
            const auto found = std::ranges::find(offered, name, &MorphTargetContent::name);
            if (found == offered.end()) return name;
            keys.morph_target = static_cast<std::uint32_t>(found - offered.begin());
        }
    }
    keys.node = *node;
    return std::nullopt;
}

std::string stem_of(std::string_view file) {
    file.remove_prefix(file.find_last_of('/') + 1);
    return std::string(file.substr(0, file.find_last_of('.')));
}

void add_clip_file(SceneContent& scene, const std::string& path, BuildContext& context) {
    const auto file = context.locate({.written = path}, Search::roots);
    if (!file) throw ContentError(fmt::format("`clip_files` names `{}`, which is not found", path));
    auto source = context.import_file<SceneContent>(*file);
    try {
        validate_scene(source);
    } catch (const ContentError& error) {
        throw ContentError({*file, error.identity().line, error.identity().object}, error.what());
    }
    drop_stray_weights(source);
    std::erase_if(source.animations,
                  [](const AnimationContent& take) { return take.channels.empty(); });
    if (source.animations.empty()) {
        throw ContentError(fmt::format("`clip_files` names `{}`, which has no animation", path));
    }
    // Tools give the one take of every file the same name.
    if (source.animations.size() == 1) source.animations[0].name = stem_of(*file);

    const auto matches = match_nodes(source, scene);
    std::set<std::string> missing;
    bool binds = false;
    for (AnimationContent& take : source.animations) {
        AnimationContent& clip =
            scene.animations.emplace_back(AnimationContent{take.name, take.duration});
        for (AnimationChannel& keys : take.channels) {
            if (auto name = rebind(keys, source, scene, matches[index_of(keys.node)])) {
                missing.insert(std::move(*name));
            } else {
                clip.channels.push_back(std::move(keys));
                binds = true;
            }
        }
    }
    if (missing.empty()) return;
    const std::string cause =
        fmt::format("`{}` animates {} bones or morph targets that the model lacks, such as `{}`",
                    path, missing.size(), *missing.begin());
    if (!binds) throw ContentError(cause + ", and none that it has");
    context.warn({}, cause);
}

std::size_t find_take(std::span<const AnimationContent> takes, const ClipRange& range) {
    if (range.take.empty() && takes.size() == 1) return 0;
    const auto found = std::ranges::find(takes, range.take, &AnimationContent::name);
    if (found != takes.end()) return static_cast<std::size_t>(found - takes.begin());
    if (range.take.empty()) {
        throw ContentError(fmt::format("the clip `{}` must name its `take`, as the model has {}",
                                       range.name, takes.size()));
    }
    std::vector<std::string_view> names(takes.size());
    std::ranges::transform(takes, names.begin(), &AnimationContent::name);
    throw ContentError(fmt::format("the clip `{}` is cut from `{}`, but there is no such take{}",
                                   range.name, range.take, suggest_nearest(range.take, names)));
}

AnimationContent cut_clip(const AnimationContent& take, std::span<const Curve> curves,
                          const ClipRange& range) {
    if (std::max(range.start, range.end.value_or(0)) > take.duration + overrun) {
        throw ContentError(
            fmt::format("the clip `{}` runs past the end of `{}`, which lasts {} seconds",
                        range.name, take.name, take.duration));
    }
    const float end = range.end.value_or(std::max(range.start, take.duration));
    AnimationContent clip{range.name, end - range.start};
    clip.channels.reserve(curves.size());
    for (const Curve& curve : curves)
        clip.channels.push_back(curve.cut(range.start, end).to_channel());
    return clip;
}

void split_takes(std::vector<AnimationContent>& takes, std::span<const ClipRange> ranges) {
    std::vector<std::vector<const ClipRange*>> cuts(takes.size());
    for (const ClipRange& range : ranges) cuts[find_take(takes, range)].push_back(&range);
    std::vector<AnimationContent> clips;
    for (std::size_t i = 0; i < takes.size(); ++i) {
        if (cuts[i].empty()) {
            clips.push_back(std::move(takes[i]));
            continue;
        }
        const std::vector<Curve> curves = curves_of(takes[i]);
        for (const ClipRange* range : cuts[i]) clips.push_back(cut_clip(takes[i], curves, *range));
    }
    takes = std::move(clips);
}

}  // namespace

void gather_clips(SceneContent& scene, const AnimationSettings& settings, BuildContext& context) {
    drop_stray_weights(scene);
    for (const std::string& path : settings.clip_files) add_clip_file(scene, path, context);
    if (!settings.clips.empty()) split_takes(scene.animations, settings.clips);
}

}  // namespace galley::pipeline::animation
