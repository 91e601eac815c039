#pragma once

#include <galley/effect_parameters.hpp>
#include <galley/model.hpp>
#include <galley/texture.hpp>

#include <glm/mat4x4.hpp>

#include <vector>

namespace galley::viewer {

/// A model's pose, in the textures that `galley/deform.glsl` reads. It lasts no longer than
/// `animation`.
class GpuPose {
public:
    GpuPose(DeviceContext& context, const ModelAnimation& animation);
    GpuPose(const GpuPose&) = delete;
    GpuPose& operator=(const GpuPose&) = delete;

    /// With no clip, the pose at rest.
    void sample(const AnimationClip* clip, float time);

    [[nodiscard]] glm::mat4 bone_transform(std::uint32_t bone) const;
    /// What decides where a bone's mesh is, how large, and whether it is mirrored: the bone's
    /// transform, or for a skinned mesh that of its first joint.
    [[nodiscard]] glm::mat4 placement(std::uint32_t bone) const;
    /// Around the vertices as they are posed, which it works out on the CPU.
    [[nodiscard]] format::BoundingBox box(const Model& model) const;
    /// Sets those of the block `GalleyDeformer` that the effect has.
    void set_deformer(std::uint32_t bone, EffectParameters& parameters) const;
    /// `galley_pose` or `galley_deltas`; null for another name.
    [[nodiscard]] Texture* find_texture(std::string_view name) const;

private:
    [[nodiscard]] std::span<const Matrix> matrices_of(std::uint32_t bone) const;

    const ModelAnimation& animation_;
    std::vector<format::Transform> bones_;
    /// Within `texels_`.
    std::span<float> weights_;
    std::vector<Matrix> absolute_;
    /// The pose texture's contents: each skin's matrices, then the morph weights.
    std::vector<Matrix> texels_;
    /// Into `texels_`: where each skin begins, then where the weights do.
    std::vector<std::uint32_t> starts_;
    Ref<Texture> pose_;
    Ref<Texture> deltas_;
};

}  // namespace galley::viewer
