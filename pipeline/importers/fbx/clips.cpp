#include "importers/fbx/clips.hpp"

#include "importers/fbx/channels.hpp"
#include "importers/fbx/curve_reader.hpp"
#include "importers/fbx/tasks.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <charconv>
#include <limits>
#include <utility>

namespace galley::pipeline::fbx {

namespace {

/// How far a node may stray between keys, as a share of the model's size.
constexpr double share_of_size = 5e-5;
constexpr std::size_t curves_worth_threads = 64;

struct Box {
    glm::dvec3 low{std::numeric_limits<double>::infinity()};
    glm::dvec3 high = -low;

    void include(const glm::dvec3& point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
};

/// The size of the meshes at rest or, with none, of the skeleton. A lone node counts as one unit.
double size_of(const SceneContent& scene, std::span<const glm::dmat4> absolute) {
    std::vector<Box> meshes(scene.meshes.size());
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
        for (const glm::vec3& position : scene.meshes[mesh].positions)
            meshes[mesh].include(position);
    }
    Box whole;
    for (std::size_t node = 0; node < absolute.size(); ++node) {
        if (meshes.empty()) whole.include(absolute[node][3]);
        if (const std::optional<MeshId> mesh = scene.nodes[node].mesh) {
            whole.include(absolute[node] * glm::dvec4(meshes[index_of(*mesh)].low, 1));
            whole.include(absolute[node] * glm::dvec4(meshes[index_of(*mesh)].high, 1));
        }
    }
    const double size = glm::distance(whole.low, whole.high);
    return size > 0 ? size : 1;
}

/// For each node, how far it may stray in its parent's space.
std::vector<double> slack_of_nodes(const SceneContent& scene) {
    const std::vector<glm::dmat4> absolute = absolute_transforms(scene);
    std::vector<double> slack(absolute.size(), share_of_size * size_of(scene, absolute));
    for (std::size_t node = 0; node < slack.size(); ++node) {
        if (const std::optional<NodeId> parent = scene.nodes[node].parent) {
            const glm::dmat3 axes(absolute[index_of(*parent)]);
            const double stretch =
                std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
            if (stretch > 0) slack[node] /= stretch;
        }
    }
    return slack;
}

std::vector<const Record*> curves_of(const Take& take) {
    std::vector<const Record*> curves;
    for (const auto& [target, tracks] : take.tracks) {
        for (const Track& track : tracks) {
            std::ranges::remove_copy(track.curves, std::back_inserter(curves), nullptr);
        }
    }
    return curves;
}

double frames_per_second(const ObjectGraph& graph) {
    constexpr int custom_mode = 14;
    constexpr std::array<double, 19> by_time_mode{30, 120,   100,   60,    50,    48,   30,
                                                  30, 29.97, 29.97, 25,    24,    1000, 23.976,
                                                  0,  96,    72,    59.94, 119.88};
    const Record* record = graph.document().global_settings();
    const Properties settings = record != nullptr ? Properties(*record, nullptr) : Properties();
    const int mode = settings.choice("TimeMode", -1);
    if (mode == custom_mode) return settings.number("CustomFrameRate");
    if (mode >= 0 && std::cmp_less(mode, by_time_mode.size())) return by_time_mode[mode];

    const Record* old = graph.document().root().find("Version5");
    const Record* old_settings = old != nullptr ? old->find("Settings") : nullptr;
    const std::string_view text = old_settings != nullptr ? old_settings->text_of("FrameRate") : "";
    double rate = by_time_mode[0];
    std::from_chars(text.data(), text.data() + text.size(), rate);
    return rate;
}

/// One frame and a little for rounding, or 0 if frames are too few to pass for smooth motion.
double baked_step_of(const ObjectGraph& graph) {
    const double rate = frames_per_second(graph);
    return rate > 23 ? 1.01 * graph.document().ticks_per_second() / rate : 0;
}

/// A take that states no span lasts from 0, or an earlier first key, to its last key.
Timeline timeline_of(const Take& take, const Document& document, double baked_step) {
    Timeline timeline{take.start, take.stop, document.ticks_per_second(), baked_step};
    if (take.start < take.stop) return timeline;
    for (const Record* record : curves_of(take)) {
        const Curve curve = read_curve(*record, document, LevelKeys::keep);
        if (curve.keys.empty()) continue;
        timeline.start = std::min(timeline.start, curve.keys.front().time);
        timeline.stop = std::max(timeline.stop, curve.keys.back().time);
    }
    return timeline;
}

AnimationContent convert_take(const ClipSource& clip, const SceneContent& scene,
                              std::span<const double> slack) {
    std::vector<std::vector<AnimationChannel>> by_node(scene.nodes.size());
    const bool is_large = curves_of(clip.take).size() >= curves_worth_threads;
    run_tasks(clip.take.tracks.empty() ? 0 : by_node.size(), is_large, [&](std::size_t index) {
        const auto node = id_at<NodeId>(index);
        by_node[index] = transform_channels(clip, node, slack[index]);
        if (scene[node].mesh) {
            std::ranges::move(morph_channels(clip, node), std::back_inserter(by_node[index]));
        }
    });
    AnimationContent animation{clip.take.name, clip.timeline.seconds_at(clip.timeline.stop)};
    for (auto& channels : by_node)
        std::ranges::move(channels, std::back_inserter(animation.channels));
    return animation;
}

}  // namespace

void add_clips(const ObjectGraph& graph, const Hierarchy& hierarchy, SceneContent& scene) {
    const std::vector<Take> takes = read_takes(graph);
    if (std::ranges::all_of(takes, [](const Take& take) { return curves_of(take).empty(); }))
        return;

    const std::vector<double> slack = slack_of_nodes(scene);
    const double baked_step = baked_step_of(graph);
    SampleBudget budget;
    for (const Take& take : takes) {
        const AccumulatedScales scales(hierarchy, take, graph.document());
        const ClipSource clip{graph.document(),
                              hierarchy,
                              take,
                              scales,
                              timeline_of(take, graph.document(), baked_step),
                              budget};
        scene.animations.push_back(convert_take(clip, scene, slack));
    }
}

}  // namespace galley::pipeline::fbx
