#pragma once

#include "importers/fbx/hierarchy.hpp"

#include <galley/pipeline/scene_content.hpp>

namespace galley::pipeline::fbx {

/// The deformers of a node's mesh that are of `subtype`. Version 6 connects them to the model.
std::vector<const Object*> deformers_of(const Node& node, std::string_view subtype);

/// One bone's hold on a mesh.
struct Cluster {
    const Object* object = nullptr;
    NodeId bone{};
};

/// The clusters of a node's first skin that have a bone and weights.
std::vector<Cluster> clusters_of(const Node& node, const Hierarchy& hierarchy);

/// A joint for each cluster, for a mesh in the space of `node` as `Hierarchy::fold` leaves it.
/// `absolute` holds the nodes' transforms at rest.
SkinContent read_skin(std::span<const Cluster> clusters, NodeId node, const Hierarchy& hierarchy,
                      std::span<const glm::dmat4> absolute);

struct Influence {
    std::uint32_t joint;
    float weight;
};

/// The strongest influences on each position. One that no cluster holds gets the joint after the
/// clusters' own, so that it can follow the mesh's node.
class SkinWeights {
public:
    SkinWeights() = default;
    SkinWeights(std::span<const Cluster> clusters, std::size_t position_count);

    [[nodiscard]] std::span<const Influence> at(std::uint32_t position) const noexcept {
        return std::span(influences_).subspan(starts_[position], counts_[position]);
    }
    /// The most that any position has.
    [[nodiscard]] std::size_t widest() const noexcept { return widest_; }

private:
    Array<Influence> influences_;
    Array<std::size_t> starts_;
    Array<std::uint32_t> counts_;
    std::size_t widest_ = 0;
};

}  // namespace galley::pipeline::fbx
