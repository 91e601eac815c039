#include "importers/fbx/skin.hpp"

#include "importers/fbx/coordinate_system.hpp"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace galley::pipeline::fbx {

namespace {

/// More than any processor keeps. It bounds the memory that a vertex can ask for.
constexpr std::size_t most_influences = 16;

std::optional<glm::dmat4> read_matrix(const Record& owner, std::string_view name) {
    const Array<double> numbers = owner.array_of<double>(name);
    if (numbers.empty()) return std::nullopt;
    if (numbers.size() < 16) owner.find(name)->fail("has fewer than 16 numbers");
    glm::dmat4 matrix = glm::make_mat4(numbers.data());
    if (glm::dmat3(matrix) == glm::dmat3(0)) return std::nullopt;
    for (int column = 0; column < 4; ++column) matrix[column][3] = column == 3 ? 1 : 0;
    return matrix;
}

struct ClusterWeights {
    Array<std::int32_t> positions;
    Array<float> weights;
};

ClusterWeights read_weights(const Object& cluster) {
    ClusterWeights read{cluster.record->array_of<std::int32_t>("Indexes"),
                        cluster.record->array_of<float>("Weights")};
    if (read.positions.size() != read.weights.size()) {
        cluster.record->fail(fmt::format("has {} vertices but {} weights", read.positions.size(),
                                         read.weights.size()));
    }
    return read;
}

}  // namespace

std::vector<const Object*> deformers_of(const Node& node, std::string_view subtype) {
    const std::vector<const Object*> found = node.attribute->sources_of("Deformer", subtype);
    return found.empty() ? node.model->sources_of("Deformer", subtype) : found;
}

std::vector<Cluster> clusters_of(const Node& node, const Hierarchy& hierarchy) {
    std::vector<Cluster> clusters;
    for (const Object* skin : deformers_of(node, "Skin")) {
        for (const Object* cluster : skin->sources_of("Deformer", "Cluster")) {
            const std::optional<NodeId> bone = hierarchy.node_of(cluster->source_of("Model"));
            if (bone && cluster->record->find("Weights") != nullptr) {
                clusters.push_back({cluster, *bone});
            }
        }
        if (!clusters.empty()) break;
    }
    return clusters;
}

SkinContent read_skin(std::span<const Cluster> clusters, NodeId node, const Hierarchy& hierarchy,
                      std::span<const glm::dmat4> absolute) {
    const glm::dmat4 mirror = mirror_if(hierarchy.is_left_handed());
    const glm::dmat4& mesh_to_world = absolute[index_of(node)];
    SkinContent skin;
    skin.joints.reserve(clusters.size() + 1);
    for (const auto& [cluster, bone] : clusters) {
        glm::dmat4 to_bone = mirror;
        if (const auto& facing = hierarchy[bone].facing) {
            to_bone *= glm::mat4_cast(glm::conjugate(*facing));
        }
        // Unlike the SDK's property of that name, the file's `Transform` leads from the mesh's
        // node to the bone. `TransformLink` leads from the bone to the world.
        if (const auto transform = read_matrix(*cluster->record, "Transform")) {
            to_bone *= *transform * mirror;
        } else if (const auto link = read_matrix(*cluster->record, "TransformLink")) {
            to_bone *= glm::inverse(*link) * mirror * mesh_to_world;
        } else {
            to_bone = glm::inverse(absolute[index_of(bone)]) * mesh_to_world;
        }
        skin.joints.push_back({bone, glm::mat4(to_bone)});
    }
    return skin;
}

SkinWeights::SkinWeights(std::span<const Cluster> clusters, std::size_t position_count)
    : starts_(position_count), counts_(position_count, 0) {
    std::vector<ClusterWeights> joints;
    joints.reserve(clusters.size());
    for (const Cluster& cluster : clusters) joints.push_back(read_weights(*cluster.object));
    // A mesh that was edited after binding leaves weights for vertices that are gone.
    const auto for_each_influence = [&](const auto& visit) {
        for (std::uint32_t joint = 0; joint < joints.size(); ++joint) {
            for (std::size_t i = 0; i < joints[joint].weights.size(); ++i) {
                const auto position = static_cast<std::uint32_t>(joints[joint].positions[i]);
                const float weight = joints[joint].weights[i];
                if (position < position_count && weight > 0) visit(position, {joint, weight});
            }
        }
    };

    for_each_influence([&](std::uint32_t position, Influence /*any*/) { ++counts_[position]; });
    std::size_t total = 0;
    for (std::size_t position = 0; position < position_count; ++position) {
        starts_[position] = total;
        total += std::max(std::exchange(counts_[position], 0U), 1U);
    }
    influences_.assign(total, {static_cast<std::uint32_t>(clusters.size()), 1});
    for_each_influence([&](std::uint32_t position, Influence influence) {
        influences_[starts_[position] + counts_[position]++] = influence;
    });

    for (std::size_t position = 0; position < position_count; ++position) {
        std::uint32_t& count = counts_[position];
        if (count > most_influences) {
            std::ranges::sort(
                std::span(influences_).subspan(starts_[position], count), {},
                [](Influence influence) { return std::pair(-influence.weight, influence.joint); });
        }
        count = std::clamp<std::uint32_t>(count, 1, most_influences);
        widest_ = std::max<std::size_t>(widest_, count);
    }
}

}  // namespace galley::pipeline::fbx
