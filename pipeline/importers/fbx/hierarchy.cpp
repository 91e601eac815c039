#include "importers/fbx/hierarchy.hpp"

#include <galley/pipeline/limits.hpp>

#include <fmt/core.h>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include <cmath>

namespace galley::pipeline::fbx {

namespace {

const Object* parent_of(const Object& model) {
    for (const auto& [object, property] : model.destinations) {
        if (property.empty() && object->is("Model")) return object;
    }
    return nullptr;
}

/// Version 6 saves the editor's own views as models.
bool is_viewport(const Object& model) {
    return model.sources.empty() &&
           (model.name == "Camera Switcher" ||
            (model.subtype == "Camera" && model.name.starts_with("Producer ")));
}

const Object* attribute_of(const Object& model) {
    if (const Object* mesh = model.source_of("Geometry", "Mesh")) return mesh;
    for (const auto& [object, property] : model.sources) {
        if (property.empty() && (object->is("Geometry") || object->is("NodeAttribute"))) {
            return object;
        }
    }
    // In version 6 a model is its own attribute.
    return model.record->find("Properties70") == nullptr ? &model : nullptr;
}

/// FBX cameras look along +X and lights shine along -Y.
std::optional<glm::dquat> facing_of(const Node& node) {
    if (node.holds("Camera")) return from_euler({0, -90, 0});
    if (node.holds("Light")) return from_euler({-90, 0, 0});
    return std::nullopt;
}

Node read_node(const Object& model) {
    const Properties& properties = model.properties;
    Node node{.model = &model, .attribute = attribute_of(model)};
    for (std::size_t part = 0; part < part_names.size(); ++part) {
        const bool is_scaling = static_cast<Part>(part) == Part::scaling;
        node.rest.parts[part] = properties.vector(part_names[part], is_scaling ? 1 : 0);
    }
    node.has_rotation_space =
        properties.flag("RotationActive", true) && !properties.flag("RotationSpaceForLimitOnly");
    node.pre_rotation = from_euler(node.rest[Part::pre_rotation]);
    node.post_rotation = from_euler(node.rest[Part::post_rotation]);
    const int order = properties.choice("RotationOrder");
    if (node.has_rotation_space && order >= 0 && order <= static_cast<int>(RotationOrder::zyx)) {
        node.order = static_cast<RotationOrder>(order);
    }
    const int inheritance = properties.choice("InheritType", 1);
    if (inheritance == 0 || inheritance == 2) {
        node.inheritance = static_cast<Inheritance>(inheritance);
    }
    node.facing = facing_of(node);
    return node;
}

bool is_uniform(const glm::dvec3& scale) {
    const double slack = 1e-7 * std::abs(scale.x);
    return std::abs(scale.x - scale.y) <= slack && std::abs(scale.x - scale.z) <= slack;
}

/// Nothing can undo a scale of 0, so it stays.
glm::dvec3 undoing(const glm::dvec3& scale) {
    const auto undo = [](double factor) { return std::abs(factor) < 1e-12 ? 1 : 1 / factor; };
    return {undo(scale.x), undo(scale.y), undo(scale.z)};
}

/// The same transform in a space whose x is negated.
void mirror(Transform& transform) {
    transform.translation.x = -transform.translation.x;
    transform.rotation.y = -transform.rotation.y;
    transform.rotation.z = -transform.rotation.z;
    transform.shear.x = -transform.shear.x;
    transform.shear.y = -transform.shear.y;
}

}  // namespace

bool Node::holds(std::string_view subtype) const noexcept {
    if (attribute == nullptr) return false;
    const bool is_untyped_mesh =
        attribute->subtype.empty() && attribute->record->find("PolygonVertexIndex") != nullptr;
    return (is_untyped_mesh ? "Mesh" : attribute->subtype) == subtype;
}

glm::dmat4 Node::geometric_transform() const {
    const Properties& properties = model->properties;
    return glm::translate(glm::dmat4(1), properties.vector("GeometricTranslation")) *
           glm::mat4_cast(from_euler(properties.vector("GeometricRotation"))) *
           glm::scale(glm::dmat4(1), properties.vector("GeometricScaling", 1));
}

Hierarchy::Hierarchy(const ObjectGraph& graph, bool is_left_handed)
    : is_left_handed_(is_left_handed) {
    for (const Object& object : graph.objects()) {
        if (object.is("Model") && parent_of(object) == nullptr && !is_viewport(object)) {
            add_tree(object);
        }
    }
    for (const Object& object : graph.objects()) {
        if (object.is("Model") && !ids_.contains(&object) && !is_viewport(object)) {
            throw ContentError(object.identity(), "the model's ancestors form a cycle");
        }
    }
}

void Hierarchy::add_tree(const Object& root) {
    std::vector<std::pair<const Object*, std::optional<NodeId>>> waiting{{&root, std::nullopt}};
    while (!waiting.empty()) {
        const auto [model, parent] = waiting.back();
        waiting.pop_back();
        if (ids_.contains(model)) continue;
        const NodeId id = add(*model, parent);
        const std::vector<const Object*> children = model->sources_of("Model");
        for (std::size_t i = children.size(); i-- > 0;) waiting.emplace_back(children[i], id);
    }
}

NodeId Hierarchy::add(const Object& model, std::optional<NodeId> parent) {
    if (nodes_.size() == limits::nodes) {
        throw ContentError(fmt::format("the file has more than {} nodes", limits::nodes));
    }
    Node node = read_node(model);
    node.parent = parent;
    if (!parent) node.inheritance = Inheritance::whole;
    if (node.inheritance == Inheritance::along_own_axes) node.scale_source = parent;
    if (node.inheritance == Inheritance::position_only) {
        node.scale_source = (*this)[*parent].scale_source;
    }
    node.rest_scale = node.rest[Part::scaling];
    if (node.scale_source) node.rest_scale *= (*this)[*node.scale_source].rest_scale;

    const auto id = id_at<NodeId>(nodes_.size());
    nodes_.push_back(node);
    ids_.emplace(&model, id);
    return id;
}

std::optional<NodeId> Hierarchy::node_of(const Object* model) const {
    const auto found = ids_.find(model);
    return found != ids_.end() ? std::optional(found->second) : std::nullopt;
}

Transform Hierarchy::fold(const Node& node, const Pose& pose,
                          const InheritedScale& inherited) const {
    glm::dquat rotation = from_euler(pose[Part::rotation], node.order);
    if (node.has_rotation_space) {
        const auto turn = [&](Part part, const glm::dquat& at_rest) {
            return pose[part] == node.rest[part] ? at_rest : from_euler(pose[part]);
        };
        rotation = turn(Part::pre_rotation, node.pre_rotation) * rotation *
                   glm::conjugate(turn(Part::post_rotation, node.post_rotation));
    }
    // Where the origin goes: scaled about one pivot, turned about the other, and moved.
    const glm::dvec3 scaled_origin = pose[Part::scaling_offset] + pose[Part::scaling_pivot] -
                                     pose[Part::scaling] * pose[Part::scaling_pivot];
    const glm::dvec3 translation = pose[Part::translation] + pose[Part::rotation_offset] +
                                   pose[Part::rotation_pivot] +
                                   rotation * (scaled_origin - pose[Part::rotation_pivot]);

    const glm::dvec3 undo = undoing(inherited.of_parent);
    const glm::dvec3 scale = pose[Part::scaling] * inherited.taken;
    Transform result{.rotation = glm::quat(rotation), .scale = scale * undo};
    if (!is_uniform(undo)) {
        // The model's own scale stays out of the split, so that it may pass through 0.
        result = Transform::from_matrix(glm::scale(glm::dmat4(1), undo) * glm::mat4_cast(rotation));
        result.scale *= glm::vec3(scale);
    }
    result.translation = translation;

    if (node.facing)
        result = Transform::from_matrix(result.matrix() * glm::mat4_cast(*node.facing));
    if (node.parent && (*this)[*node.parent].facing) {
        const glm::quat back(glm::conjugate(*(*this)[*node.parent].facing));
        result.translation = back * result.translation;
        result.rotation = back * result.rotation;
    }
    if (is_left_handed_) mirror(result);
    return result;
}

Transform Hierarchy::rest_transform(const Node& node) const {
    InheritedScale inherited;
    if (node.inheritance != Inheritance::whole) {
        inherited.of_parent = (*this)[*node.parent].rest_scale;
    }
    if (node.scale_source) inherited.taken = (*this)[*node.scale_source].rest_scale;
    return fold(node, node.rest, inherited);
}

}  // namespace galley::pipeline::fbx
