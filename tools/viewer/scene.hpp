#pragma once

#include "camera.hpp"
#include "gpu_pose.hpp"
#include "instances.hpp"
#include "renderer.hpp"
#include "stock_content.hpp"

#include <galley/model.hpp>

#include <optional>

namespace galley::viewer {

/// What to show of a scene.
struct Shot {
    Size size{1024, 768};
    Camera camera;
    /// Into the model's clips. Any other number gives the pose at rest.
    std::uint32_t clip = format::no_index;
    /// Seconds into the clip.
    float time = 0;
};

struct FrameCounts {
    std::size_t instances = 0;
    std::size_t draws = 0;
    std::uint64_t triangles = 0;
};

/// Copies of one model. It keeps only `Ref`s, so it outlasts reloads, losses and changes of API.
class Scene {
public:
    Scene(DeviceContext& context, StockContent& stock, Ref<Model> model,
          std::uint32_t instance_count = 1);

    [[nodiscard]] const Model& model() const { return *model_; }
    /// Moves the shot's camera to take in the model as it is posed, or the copies around the
    /// middle.
    void frame(Shot& shot);
    /// Begins a frame and fills it. `renderer` has the context's device.
    FrameCounts draw(Renderer& renderer, const Shot& shot);

private:
    void take_pose(const Shot& shot);

    DeviceContext& context_;
    Ref<Model> model_;
    std::uint32_t instance_count_;
    StockContent& stock_;
    /// Of the model, when the members below were made from it.
    std::uint32_t generation_ = 0;
    std::optional<Instances> instances_;
    std::optional<GpuPose> pose_;
};

}  // namespace galley::viewer
