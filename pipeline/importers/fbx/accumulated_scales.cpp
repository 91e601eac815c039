#include "importers/fbx/accumulated_scales.hpp"

namespace galley::pipeline::fbx {

AnimatedVector animate(const Node& node, Part part, const Take& take, const Document& document) {
    using Meaning = AnimatedVector::Meaning;
    const Meaning meaning = part == Part::rotation  ? Meaning::rotation
                            : part == Part::scaling ? Meaning::scale
                                                    : Meaning::plain;
    const std::string_view property = part_names[static_cast<std::size_t>(part)];
    return {{node.model, property, node.rest[part], meaning, node.order}, take, document};
}

AccumulatedScales::AccumulatedScales(const Hierarchy& hierarchy, const Take& take,
                                     const Document& document)
    : products_(hierarchy.nodes().size()) {
    std::vector<bool> is_needed(products_.size());
    for (const Node& node : hierarchy.nodes()) {
        if (node.inheritance != Inheritance::whole) is_needed[index_of(*node.parent)] = true;
    }
    for (std::size_t index = 0; index < products_.size(); ++index) {
        if (!is_needed[index]) continue;
        const Node& node = hierarchy.nodes()[index];
        Product& product = products_[index] = product_of(node.scale_source);
        AnimatedVector scale = animate(node, Part::scaling, take, document);
        std::vector<const Curve*> curves;
        scale.add_curves(curves);
        if (curves.empty()) {
            product.constant *= scale.value(0, Side::after);
        } else {
            product.first = &factors_.emplace_back(Factor{std::move(scale), product.first});
        }
    }
}

glm::dvec3 AccumulatedScales::value(std::optional<NodeId> node, double time, Side side) const {
    auto [scale, factor] = product_of(node);
    for (; factor != nullptr; factor = factor->next) scale *= factor->scale.value(time, side);
    return scale;
}

void AccumulatedScales::add_curves(std::optional<NodeId> node,
                                   std::vector<const Curve*>& curves) const {
    for (const Factor* factor = product_of(node).first; factor != nullptr; factor = factor->next) {
        factor->scale.add_curves(curves);
    }
}

}  // namespace galley::pipeline::fbx
