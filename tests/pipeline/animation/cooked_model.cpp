#include "pipeline/animation/cooked_model.hpp"

#include "writer/model_writer.hpp"

#include <galley/cooked_file.hpp>
#include <galley/pipeline/model_processor.hpp>

#include <glm/geometric.hpp>

#include <cmath>
#include <stdexcept>

namespace galley::test {

using namespace pipeline;

namespace {

/// Cooking reorders vertices, so each carries its place in the source.
constexpr std::string_view source_place = "source_place";

SceneContent numbered(SceneContent scene) {
    for (MeshContent& mesh : scene.meshes) {
        std::uint32_t next = 0;
        for (GeometryContent& geometry : mesh.geometries) {
            for (std::uint32_t& place : geometry.vertices.add<std::uint32_t>(source_place)) {
                place = next++;
            }
        }
    }
    return scene;
}

template <class T>
T value_of(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().cause());
    return *std::move(result);
}

}  // namespace

PoseBuffer::PoseBuffer(const ModelAnimation& animation)
    : bones(animation.bones().size()), weights(animation.rest_weights().size()) {
    animation.rest_pose(view());
}

Bytes cook_scene(SceneContent scene, BuildContext& context) {
    CookedWriter file;
    const ModelContent model = context.process<ModelProcessor>(std::move(scene));
    ModelWriter::write(model, file);
    return std::move(file).finish(format::model_kind);
}

CookedModel::CookedModel(SceneContent scene, BuildContext& context)
    : bytes_(cook_scene(numbered(std::move(scene)), context)) {
    if (!content_.mount(source_)) throw std::runtime_error("cannot mount the cooked model");
    model_ = value_of(content_.load<Model>(file_.name, {.load_references = false}));
    geometry_.emplace(value_of(ModelGeometry::decode(*model_)));
}

std::size_t CookedModel::clip_bytes() const {
    Arena arena(default_allocator());
    format::AnimationSection section;
    if (!value_of(CookedFile::open(bytes_)).read_section(section, arena)) return 0;
    std::size_t size = section.clips.size() * (sizeof(float) + sizeof(std::uint32_t));
    for (const format::Chunk& chunk : section.keys.chunks) size += chunk.stored_size;
    return size;
}

PoseBuffer CookedModel::sample(std::size_t clip, float time) const {
    if (clip >= animation().clips().size()) throw std::out_of_range("there is no such clip");
    PoseBuffer pose(animation());
    animation().sample(animation().clips()[clip], time, pose.view());
    return pose;
}

PosedVertices CookedModel::vertices(const PoseBuffer& pose) const {
    std::vector<Matrix> absolute(pose.bones.size());
    std::vector<Matrix> skinning(animation().joint_count());
    animation().absolute_transforms(pose.bones, absolute);
    PosedVertices result(absolute.size());
    for (std::uint32_t bone = 0; bone < absolute.size(); ++bone) {
        if (model().bones()[bone].mesh == format::no_index) continue;
        const format::Deformer* deformer = animation().find_deformer(bone);
        const bool skinned = deformer != nullptr && deformer->skin != format::no_index;
        if (skinned) skinning_matrices(animation().skins()[deformer->skin], absolute, skinning);
        for (const ModelMeshPart& part : model().meshes()[model().bones()[bone].mesh].parts) {
            const auto channel = [&](std::string_view name) {
                return geometry().channel(part, name);
            };
            const ChannelView positions = channel("position");
            const ChannelView places = channel(source_place);
            const ChannelView rows = channel("morph_row");
            const std::array joint_sets{channel("joints0"), channel("joints1")};
            const std::array weight_sets{channel("weights0"), channel("weights1")};
            for (std::uint32_t i = 0; i < positions.size(); ++i) {
                DeformedVertex vertex{{positions[i][0], positions[i][1], positions[i][2]}};
                if (!rows.empty()) {
                    vertex = animation().morph_vertex(*deformer, pose.weights, rows.integers(i)[0],
                                                      vertex);
                }
                std::array<std::uint32_t, 8> joints{};
                std::array<float, 8> weights{1};
                for (std::size_t set = 0; skinned && set < 2 && !joint_sets[set].empty(); ++set) {
                    std::ranges::copy(joint_sets[set].integers(i), &joints[4 * set]);
                    std::ranges::copy(weight_sets[set][i], &weights[4 * set]);
                }
                const auto [x, y, z] =
                    skin_vertex(skinned ? skinning : std::span(&absolute[bone], 1), joints, weights,
                                vertex)
                        .position;
                const std::size_t place = places.integers(i)[0];
                result[bone].resize(std::max(result[bone].size(), place + 1), glm::dvec3(NAN));
                result[bone][place] =
                    std::isfinite(x + y + z) ? glm::dvec3(x, y, z) : glm::dvec3(HUGE_VAL);
            }
        }
    }
    return result;
}

double largest_distance(const PosedVertices& cooked, const PosedVertices& reference) {
    double largest = -1;
    for (std::size_t node = 0; node < cooked.size(); ++node) {
        for (std::size_t i = 0; i < cooked[node].size(); ++i) {
            if (std::isnan(cooked[node][i].x)) continue;
            largest = std::max(largest, glm::distance(cooked[node][i], reference.at(node).at(i)));
        }
    }
    if (largest < 0) throw std::runtime_error("there is no vertex to compare");
    return largest;
}

double distance_outside(const PosedVertices& vertices, const Model& model) {
    const format::BoundingBox& box = model.bounds().box;
    double farthest = 0;
    for (const auto& points : vertices) {
        for (const glm::dvec3& point : points) {
            for (int axis = 0; axis < 3; ++axis) {
                farthest =
                    std::max({farthest, box.min[axis] - point[axis], point[axis] - box.max[axis]});
            }
        }
    }
    return farthest;
}

}  // namespace galley::test
