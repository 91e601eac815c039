#pragma once

#include "importers/fbx/animated_vector.hpp"
#include "importers/fbx/hierarchy.hpp"

namespace galley::pipeline::fbx {

AnimatedVector animate(const Node& node, Part part, const Take& take, const Document& document);

/// Through one take, each node's scale times all that it takes from its ancestors: what
/// `Node::rest_scale` is at rest. No node counts as a scale of 1.
class AccumulatedScales {
public:
    AccumulatedScales(const Hierarchy& hierarchy, const Take& take, const Document& document);

    /// `node` has a child whose inheritance is not `whole`, or is such a node's `scale_source`.
    [[nodiscard]] glm::dvec3 value(std::optional<NodeId> node, double time, Side side) const;
    void add_curves(std::optional<NodeId> node, std::vector<const Curve*>& curves) const;

private:
    struct Factor {
        AnimatedVector scale;
        const Factor* next = nullptr;
    };
    struct Product {
        glm::dvec3 constant{1};
        /// The factors that change.
        const Factor* first = nullptr;
    };

    [[nodiscard]] Product product_of(std::optional<NodeId> node) const {
        return node ? products_[index_of(*node)] : Product{};
    }

    std::vector<Product> products_;
    std::deque<Factor> factors_;
};

}  // namespace galley::pipeline::fbx
