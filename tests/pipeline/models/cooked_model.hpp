#pragma once

#include <galley/content_manager.hpp>
#include <galley/memory_source.hpp>
#include <galley/model_geometry.hpp>
#include <galley/pipeline/model_processor.hpp>

#include "support/memory_context.hpp"

#include <optional>
#include <vector>

namespace galley::test {

/// A scene that has been processed, written, and loaded by the runtime.
class CookedModel {
public:
    explicit CookedModel(pipeline::SceneContent scene,
                         const pipeline::ModelSettings& settings = {});

    const Model* operator->() const { return &*model_; }
    [[nodiscard]] const std::vector<std::string>& warnings() const { return build_.warnings; }
    [[nodiscard]] const ModelGeometry& geometry() const { return *geometry_; }
    [[nodiscard]] const ModelMeshPart& part(std::size_t mesh = 0, std::size_t index = 0) const {
        return model_->meshes()[mesh].parts[index];
    }

    /// A channel's value at each triangle corner of one part.
    [[nodiscard]] std::vector<glm::vec4> corners(const ModelMeshPart& of, std::string_view channel,
                                                 std::size_t level = 0) const;
    /// The position of each triangle corner of each instance, in the model's space.
    [[nodiscard]] std::vector<glm::vec3> world_corners() const;

private:
    MemoryContext build_;
    pipeline::Bytes bytes_;
    MemoryFile file_;
    MemorySource source_{std::span(&file_, 1)};
    DeviceContext devices_;
    ContentManager content_{devices_};
    Ref<Model> model_;
    std::optional<ModelGeometry> geometry_;
};

}  // namespace galley::test
