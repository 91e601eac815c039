// A scene taken through the processor, the writer and the loader, and posed as a game would.
#pragma once

#include "pipeline/animation/reference_pose.hpp"
#include "support/memory_context.hpp"

#include <galley/content_manager.hpp>
#include <galley/memory_source.hpp>
#include <galley/model_geometry.hpp>

#include <optional>
#include <vector>

namespace galley::test {

/// The arrays that a `Pose` views.
struct PoseBuffer {
    /// At rest.
    explicit PoseBuffer(const ModelAnimation& animation);
    [[nodiscard]] Pose view() { return {bones, weights}; }

    std::vector<format::Transform> bones;
    std::vector<float> weights;
};

/// A whole .gly, cooked with the context's settings.
pipeline::Bytes cook_scene(pipeline::SceneContent scene, pipeline::BuildContext& context);

class CookedModel {
public:
    /// Throws if the scene does not cook or load.
    CookedModel(pipeline::SceneContent scene, pipeline::BuildContext& context);
    explicit CookedModel(pipeline::SceneContent scene, MemoryContext&& context = {})
        : CookedModel(std::move(scene), context) {}

    [[nodiscard]] const Model& model() const { return *model_; }
    [[nodiscard]] const ModelAnimation& animation() const { return model_->animation(); }
    [[nodiscard]] const ModelGeometry& geometry() const { return *geometry_; }
    [[nodiscard]] const pipeline::Bytes& bytes() const { return bytes_; }
    /// What the clips take in the file, less their names.
    [[nodiscard]] std::size_t clip_bytes() const;

    [[nodiscard]] PoseBuffer sample(std::size_t clip, float time) const;
    /// In the order of `reference_pose`. A vertex that no triangle uses is no number.
    [[nodiscard]] PosedVertices vertices(const PoseBuffer& pose) const;

private:
    pipeline::Bytes bytes_;
    MemoryFile file_{"model", bytes_};
    MemorySource source_{std::span(&file_, 1)};
    DeviceContext context_;
    ContentManager content_{context_};
    Ref<Model> model_;
    std::optional<ModelGeometry> geometry_;
};

/// The farthest that a vertex of `cooked` is from its place in `reference`.
double largest_distance(const PosedVertices& cooked, const PosedVertices& reference);

/// How far the farthest vertex lies outside the model's box; 0 if none does.
double distance_outside(const PosedVertices& vertices, const Model& model);

}  // namespace galley::test
