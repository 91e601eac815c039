#include "cooked_model.hpp"

#include "writer/model_writer.hpp"

#include <bit>
#include <stdexcept>

namespace galley::test {

namespace {

template <class T>
T or_throw(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().cause());
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace

CookedModel::CookedModel(pipeline::SceneContent scene, const pipeline::ModelSettings& settings) {
    const pipeline::ModelContent content =
        build_.process<pipeline::ModelProcessor>(std::move(scene), settings);
    pipeline::CookedWriter writer;
    pipeline::ModelWriter::write(content, writer);
    bytes_ = std::move(writer).finish(format::model_kind);
    file_ = {"model", bytes_};
    or_throw(content_.mount(source_));
    model_ = or_throw(content_.load<Model>("model", {.load_references = false}));
    geometry_.emplace(or_throw(ModelGeometry::decode(*model_)));
}

std::vector<glm::vec4> CookedModel::corners(const ModelMeshPart& of, std::string_view channel,
                                            std::size_t level) const {
    const ChannelView values = geometry_->channel(of, channel);
    const IndexView indices = geometry_->indices(of, level);
    std::vector<glm::vec4> result(values.empty() ? 0 : indices.size());
    for (std::size_t i = 0; i < result.size(); ++i)
        result[i] = std::bit_cast<glm::vec4>(values[indices[i]]);
    return result;
}

std::vector<glm::vec3> CookedModel::world_corners() const {
    std::vector<Matrix> absolute(model_->bones().size());
    model_->copy_absolute_bone_transforms(absolute);
    std::vector<glm::vec3> result;
    for (std::size_t bone = 0; bone < absolute.size(); ++bone) {
        const std::uint32_t mesh = model_->bones()[bone].mesh;
        if (mesh == format::no_index) continue;
        for (const ModelMeshPart& piece : model_->meshes()[mesh].parts) {
            for (const glm::vec4& point : corners(piece, "position")) {
                result.emplace_back(std::bit_cast<glm::mat4>(absolute[bone]) *
                                    glm::vec4(glm::vec3(point), 1));
            }
        }
    }
    return result;
}

}  // namespace galley::test
