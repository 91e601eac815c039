#include "gpu_pose.hpp"

#include "failure.hpp"

#include <export/posing.hpp>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <limits>

namespace galley::viewer {
namespace {

constexpr std::uint32_t texels_in_matrix = 4;
constexpr std::uint32_t floats_in_matrix = 16;

/// Pads `items` to whole rows, and makes a texture of as many bytes.
template <class Item>
Ref<Texture> make_texture_for(DeviceContext& context, std::vector<Item>& items) {
    constexpr std::uint32_t width = 2048;
    constexpr std::size_t items_in_row = width * 4 * sizeof(float) / sizeof(Item);
    const auto height = static_cast<std::uint32_t>(items.size() / items_in_row + 1);
    items.resize(height * items_in_row);
    return check(Texture::create(context, {PixelFormat::rgba32f, width, height}));
}

}  // namespace

GpuPose::GpuPose(DeviceContext& context, const ModelAnimation& animation)
    : animation_(animation),
      bones_(animation.bones().size()),
      absolute_(animation.bones().size()),
      starts_(animation.skins().size() + 1) {
    for (std::size_t skin = 0; skin < animation.skins().size(); ++skin) {
        starts_[skin + 1] = starts_[skin] + animation.skins()[skin].joints.size();
    }
    // A joint may be any below `joint_count`, in whichever skin.
    texels_.resize(starts_.back() + animation.joint_count() +
                   animation.rest_weights().size() / floats_in_matrix + 1);
    pose_ = make_texture_for(context, texels_);
    weights_ = {reinterpret_cast<float*>(&texels_[starts_.back()]),
                animation.rest_weights().size()};

    std::vector<MorphDelta> deltas(animation.deltas().begin(), animation.deltas().end());
    deltas_ = make_texture_for(context, deltas);
    check(deltas_->set_data(std::span(deltas)));
}

void GpuPose::sample(const AnimationClip* clip, float time) {
    const Pose pose{bones_, weights_};
    if (clip) {
        animation_.sample(*clip, time, pose);
    } else {
        animation_.rest_pose(pose);
    }
    animation_.absolute_transforms(bones_, absolute_);
    for (std::size_t i = 0; i < animation_.skins().size(); ++i) {
        const format::Skin& skin = animation_.skins()[i];
        skinning_matrices(skin, absolute_,
                          std::span(texels_).subspan(starts_[i], skin.joints.size()));
    }
    if (!animation_.deformers().empty()) check(pose_->set_data(std::span(texels_)));
}

glm::mat4 GpuPose::bone_transform(std::uint32_t bone) const {
    return glm::make_mat4(absolute_[bone].data());
}

glm::mat4 GpuPose::placement(std::uint32_t bone) const {
    return glm::make_mat4(matrices_of(bone)[0].data());
}

std::span<const Matrix> GpuPose::matrices_of(std::uint32_t bone) const {
    const format::Deformer* deformer = animation_.find_deformer(bone);
    if (!deformer || deformer->skin == format::no_index) return {&absolute_[bone], 1};
    return std::span(texels_).subspan(starts_[deformer->skin]);
}

format::BoundingBox GpuPose::box(const Model& model) const {
    const ModelGeometry geometry = check(ModelGeometry::decode(model));
    constexpr float huge = std::numeric_limits<float>::max();
    format::BoundingBox box{{huge, huge, huge}, {-huge, -huge, -huge}};
    for (std::uint32_t bone = 0; bone < bones_.size(); ++bone) {
        if (model.bones()[bone].mesh == format::no_index) continue;
        const format::Deformer* found = animation_.find_deformer(bone);
        const format::Deformer deformer = found ? *found : format::Deformer{};
        const std::span matrices = matrices_of(bone);
        for (const ModelMeshPart& part : model.meshes()[model.bones()[bone].mesh].parts) {
            const ChannelView positions = geometry.channel(part, "position");
            const ChannelView rows = geometry.channel(part, "morph_row");
            const exporting::InfluenceView influences(geometry, part);
            for (std::uint32_t i = 0; i < positions.size(); ++i) {
                const auto [x, y, z, w] = positions[i];
                DeformedVertex vertex{{x, y, z}};
                if (deformer.morph != format::no_index && !rows.empty()) {
                    vertex =
                        animation_.morph_vertex(deformer, weights_, rows.integers(i)[0], vertex);
                }
                const auto [joints, weights] = deformer.skin != format::no_index
                                                   ? influences[i]
                                                   : exporting::Influences{.weights{1}};
                vertex = skin_vertex(matrices, joints, weights, vertex);
                for (std::size_t axis = 0; axis < 3; ++axis) {
                    box.min[axis] = std::min(box.min[axis], vertex.position[axis]);
                    box.max[axis] = std::max(box.max[axis], vertex.position[axis]);
                }
            }
        }
    }
    return box.min[0] <= box.max[0] ? box : model.bounds().box;
}

void GpuPose::set_deformer(std::uint32_t bone, EffectParameters& parameters) const {
    const format::Deformer* found = animation_.find_deformer(bone);
    const format::Deformer deformer = found ? *found : format::Deformer{};
    const bool skinned = deformer.skin != format::no_index;
    const format::Morph morph =
        deformer.morph != format::no_index ? animation_.morphs()[deformer.morph] : format::Morph{};
    if (!parameters.set("galley_skinned", skinned)) return;
    check(parameters.set("galley_first_matrix",
                         skinned ? starts_[deformer.skin] * texels_in_matrix : 0));
    check(parameters.set("galley_first_weight",
                         starts_.back() * floats_in_matrix + deformer.first_weight));
    check(parameters.set("galley_first_delta", morph.first_delta));
    check(parameters.set("galley_delta_count", morph.delta_count));
}

Texture* GpuPose::find_texture(std::string_view name) const {
    if (name == "galley_pose") return pose_.get();
    return name == "galley_deltas" ? deltas_.get() : nullptr;
}

}  // namespace galley::viewer
