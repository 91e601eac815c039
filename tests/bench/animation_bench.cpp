// Clip bytes beside gltfpack's, the largest error at a vertex, and the time to pose a crowd beside
// a plain sampler, for each animated model under a folder.
#include "bench.hpp"
#include "importers/fbx/fbx_importer.hpp"
#include "importers/gltf/gltf_importer.hpp"
#include "pipeline/animation/cooked_model.hpp"
#include "support/paths.hpp"
#include "support/run_program.hpp"
#include "support/scratch_folder.hpp"

#include <galley/pipeline/text.hpp>

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <ctime>
#include <random>

namespace galley::bench {

namespace {

using namespace galley::pipeline;
using namespace galley::test;
namespace fs = std::filesystem;

constexpr std::size_t crowd_size = 1000;
/// Fewer make a test of a file format, not a character.
constexpr std::size_t least_channels = 8;

/// The sampler that a game would write over the source's keys: a binary search and a slerp for each
/// channel, then glm's matrices.
class PlainSampler {
public:
    explicit PlainSampler(const SceneContent& scene)
        : scene_(scene), pose_(scene.nodes.size()), absolute_(scene.nodes.size()) {
        for (const NodeContent& node : scene.nodes) {
            rest_.push_back(node.transform);
            parents_.push_back(node.parent ? index_of(*node.parent) : format::no_index);
        }
        for (const SkinContent& skin : scene.skins) {
            skinning_.resize(std::max(skinning_.size(), skin.joints.size()));
        }
    }

    void sample(std::size_t clip, float time) {
        pose_ = rest_;
        for (const AnimationChannel& keys : scene_.animations[clip].channels) sample(keys, time);
    }

    float pose() {
        for (std::size_t i = 0; i < pose_.size(); ++i) {
            glm::mat4 local = glm::mat4_cast(pose_[i].rotation);
            for (int axis = 0; axis < 3; ++axis) local[axis] *= pose_[i].scale[axis];
            local[3] = glm::vec4(pose_[i].translation, 1);
            absolute_[i] = parents_[i] == format::no_index ? local : absolute_[parents_[i]] * local;
        }
        for (const SkinContent& skin : scene_.skins) {
            for (std::size_t i = 0; i < skin.joints.size(); ++i) {
                skinning_[i] =
                    absolute_[index_of(skin.joints[i].node)] * skin.joints[i].inverse_bind;
            }
        }
        return absolute_.back()[3].x;
    }

private:
    /// Takes every channel as linear, which is the cheapest that a character's can be.
    void sample(const AnimationChannel& keys, float time) {
        const std::size_t after = std::ranges::upper_bound(keys.times, time) - keys.times.begin();
        const std::size_t from = std::max<std::size_t>(after, 1) - 1;
        const std::size_t to = std::min(after, keys.times.size() - 1);
        const float t =
            from == to ? 0 : (time - keys.times[from]) / (keys.times[to] - keys.times[from]);
        const float* values = keys.values.data();
        Transform& bone = pose_[index_of(keys.node)];
        if (keys.property == AnimatedProperty::rotation) {
            const auto rotation = [](const float* q) { return glm::quat(q[3], q[0], q[1], q[2]); };
            bone.rotation = glm::slerp(rotation(values + 4 * from), rotation(values + 4 * to), t);
        } else if (keys.property <= AnimatedProperty::scale) {
            (keys.property == AnimatedProperty::scale ? bone.scale : bone.translation) =
                glm::mix(glm::make_vec3(values + 3 * from), glm::make_vec3(values + 3 * to), t);
        }
    }

    const SceneContent& scene_;
    std::vector<Transform> rest_, pose_;
    std::vector<std::uint32_t> parents_;
    std::vector<glm::mat4> absolute_, skinning_;
};

class GalleySampler {
public:
    explicit GalleySampler(const ModelAnimation& animation)
        : animation_(animation),
          pose_(animation),
          absolute_(pose_.bones.size()),
          skinning_(animation.joint_count()) {}

    void sample(std::size_t clip, float time) {
        animation_.sample(animation_.clips()[clip], time, pose_.view());
    }

    float pose() {
        animation_.absolute_transforms(pose_.bones, absolute_);
        for (const format::Skin& skin : animation_.skins()) {
            skinning_matrices(skin, absolute_, skinning_);
        }
        return absolute_.back()[12];
    }

private:
    const ModelAnimation& animation_;
    PoseBuffer pose_;
    std::vector<Matrix> absolute_, skinning_;
};

/// Seconds of CPU for one frame of a crowd in which each has a clip and a time of its own.
template <class Sampler>
double time_crowd(Sampler& sampler, const SceneContent& scene, unsigned frame) {
    std::mt19937 random(frame);
    std::vector<std::pair<std::size_t, float>> crowd(crowd_size);
    for (auto& [clip, time] : crowd) {
        clip = random() % scene.animations.size();
        time = std::uniform_real_distribution<float>(0, scene.animations[clip].duration)(random);
    }
    const std::clock_t start = std::clock();
    [[maybe_unused]] volatile float used = 0;
    for (const auto& [clip, time] : crowd) {
        sampler.sample(clip, time);
        used = sampler.pose();
    }
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// The medians of galley's frames and of the plain sampler's, which take turns.
std::pair<double, double> race_samplers(const CookedModel& cooked, const SceneContent& scene) {
    GalleySampler ours(cooked.animation());
    PlainSampler plain(scene);
    std::array<std::array<double, 101>, 2> times{};
    for (unsigned frame = 0; frame < times[0].size(); ++frame) {
        times[0][frame] = time_crowd(ours, scene, frame);
        times[1][frame] = time_crowd(plain, scene, frame);
    }
    for (auto& series : times) std::ranges::sort(series);
    return {times[0][times[0].size() / 2], times[1][times[1].size() / 2]};
}

/// At each key and halfway between keys, as a part of 1/2000 of the model's size.
double largest_error(const CookedModel& cooked, const SceneContent& scene) {
    double largest = 0;
    for (std::size_t i = 0; i < scene.animations.size(); ++i) {
        const AnimationContent& clip = scene.animations[i];
        std::vector<float> keys{0};
        for (const AnimationChannel& channel : clip.channels) {
            keys.insert(keys.end(), channel.times.begin(), channel.times.end());
        }
        for (float& time : keys) time = std::clamp(time, 0.0F, clip.duration);
        std::ranges::sort(keys);
        keys.erase(std::ranges::unique(keys).begin(), keys.end());
        for (std::size_t half = 0; half + 1 < 2 * keys.size(); ++half) {
            const float time = (keys[half / 2] + keys[(half + 1) / 2]) / 2;
            const PosedVertices vertices = cooked.vertices(cooked.sample(i, time));
            if (distance_outside(vertices, cooked.model()) > 0) {
                throw std::runtime_error("a vertex leaves the model's bounds");
            }
            largest =
                std::max(largest, largest_distance(vertices, reference_pose(scene, &clip, time)));
        }
    }
    return largest * 2000 / model_size(scene);
}

/// 0 if gltfpack cannot read the file.
std::size_t gltfpack_clip_bytes(const fs::path& file) {
    const ScratchFolder scratch;
    const std::string said =
        run_program({"gltfpack", "-cc", "-v", "-i", fs::absolute(file), "-o", scratch / "out.glb"})
            .out;
    const auto bytes_of = [&](const std::string& label) -> std::size_t {
        const std::size_t found = said.rfind(label);
        return found == std::string::npos ? 0 : std::stoul(said.substr(found + label.size()));
    };
    return bytes_of(" bytes, time ") + bytes_of(" bytes, keyframe ");
}

/// A glTF or FBX file without its materials, which play no part here.
SceneContent import_scene(const fs::path& file) {
    const std::string extension = ascii_lower(file.extension().string());
    MemoryContext context;
    for (const auto& sibling : fs::directory_iterator(file.parent_path())) {
        if (extension != ".gltf" || sibling.path().extension() != ".bin") continue;
        context.add_file(sibling.path().filename(), read_file(sibling));
    }
    SceneContent scene = extension == ".fbx"
                             ? context.import<FbxImporter>(file.filename(), read_file(file))
                             : context.import<GltfImporter>(file.filename(), read_file(file));
    for (MeshContent& mesh : scene.meshes) {
        for (GeometryContent& geometry : mesh.geometries) geometry.material.reset();
    }
    return scene;
}

void report(const fs::path& file) {
    const SceneContent scene = import_scene(file);
    std::size_t channels = 0;
    for (const AnimationContent& clip : scene.animations) channels += clip.channels.size();
    if (channels < least_channels || scene.meshes.empty()) return;
    const CookedModel cooked(scene);
    const std::size_t ours = cooked.clip_bytes();
    const std::size_t theirs = gltfpack_clip_bytes(file);
    const std::string name = file.filename();
    print_row(
        fmt::format("Store the {} clips of `{}`", scene.animations.size(), name),
        fmt::format("{} bytes", ours),
        theirs == 0 ? "" : fmt::format("`gltfpack -cc`, {} bytes", theirs),
        fmt::format("{}error {:.2f} of the bound",
                    theirs == 0 ? "" : fmt::format("{:.2f} of its size; ", double(ours) / theirs),
                    largest_error(cooked, scene)));
    const auto [our_time, plain_time] = race_samplers(cooked, scene);
    print_race(fmt::format("Pose 1,000 of `{}`, {} bones each", name, scene.nodes.size()), our_time,
               "a plain sampler", plain_time);
}

}  // namespace

void animation(const Path& folder) {
    for (const char* extension : {".glb", ".gltf", ".fbx"}) {
        for (const Path& file :
             files_under(folder.empty() ? source_dir() / "content" : folder, extension))
            report(file);
    }
}

}  // namespace galley::bench
