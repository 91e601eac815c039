#include "processors/animation/model_shape.hpp"

#include "dom/for_each.hpp"
#include "processors/animation/morph_targets.hpp"

#include <array>
#include <cmath>
#include <map>
#include <optional>

namespace galley::pipeline::animation {

namespace {

Lanes lanes_of(const glm::vec3& vector) { return load3(&vector.x); }

/// Without the last row, so that points come out with a fourth lane of 0, as boxes need.
Affine affine_of(const glm::mat4& matrix) {
    return {lanes_of(matrix[0]), lanes_of(matrix[1]), lanes_of(matrix[2]), lanes_of(matrix[3])};
}

/// At least the factor by which `matrix` lengthens any vector, and just that if it keeps shapes.
float stretch_of(const Affine& matrix) {
    Lanes sums{};
    for (const Lanes column : {matrix.x, matrix.y, matrix.z}) {
        sums +=
            magnitude(Lanes{dot(column, matrix.x), dot(column, matrix.y), dot(column, matrix.z)});
    }
    return std::sqrt(largest(sums));
}

/// The least and the greatest that a weight gets.
struct WeightRange {
    float min = Box::far;
    float max = -Box::far;

    void add(float weight) {
        min = std::min(min, weight);
        max = std::max(max, weight);
    }
};

/// What all the clips together do to the model.
struct Extremes {
    /// For each target of each mesh.
    std::vector<std::vector<WeightRange>> weights;
    /// The most that each node's absolute transform lengthens a vector.
    std::vector<float> stretches;
};

Extremes find_extremes(const SceneContent& scene, std::span<const std::vector<Curve>> clips) {
    Extremes extremes;
    extremes.weights.resize(scene.meshes.size());
    std::vector<std::array<Lanes, 2>> scales_and_shears;
    scales_and_shears.reserve(scene.nodes.size());
    for (const NodeContent& node : scene.nodes) {
        scales_and_shears.push_back(
            {magnitude(lanes_of(node.transform.scale)), magnitude(lanes_of(node.transform.shear))});
        if (!node.mesh) continue;
        auto& ranges = extremes.weights[index_of(*node.mesh)];
        ranges.resize(scene[*node.mesh].morph_targets.size());
        for (std::size_t i = 0; i < ranges.size(); ++i) ranges[i].add(rest_weight(scene, node, i));
    }
    for (const std::vector<Curve>& clip : clips) {
        for (const Curve& curve : clip) {
            if (curve.property == TrackProperty::morph_weight) {
                auto& range =
                    extremes.weights[index_of(*scene[curve.node].mesh)][curve.morph_target];
                curve.visit_hull([&](Value value) { range.add(value[0]); });
            } else if (curve.property >= TrackProperty::scale) {
                Lanes& farthest = scales_and_shears[index_of(curve.node)]
                                                   [curve.property == TrackProperty::shear ? 1 : 0];
                curve.visit_hull([&](Value value) { farthest = most(farthest, magnitude(value)); });
            }
        }
    }
    extremes.stretches.reserve(scene.nodes.size());
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const auto& parent = scene.nodes[i].parent;
        extremes.stretches.push_back(
            (parent ? extremes.stretches[index_of(*parent)] : 1) *
            animation::stretch_of(scales_and_shears[i][0], scales_and_shears[i][1]));
        if (extremes.stretches.back() > 1e18F) {
            throw ContentError({.object = scene.nodes[i].name},
                               "the node's scales multiply to more than 1e18");
        }
    }
    return extremes;
}

/// What morphing does to the vertices of one row.
struct RowOffsets {
    Box range{Lanes{}, Lanes{}};
    /// With the weights of one node at rest.
    Lanes at_rest{};
};

/// What one joint moves of one mesh.
struct JointCargo {
    std::uint32_t joint = 0;
    Cargo cargo;
};

/// One mesh under one skin or none, as a node shows it.
struct Showing {
    const NodeContent* node = nullptr;
    /// For each joint that it uses; or one, in the mesh's space.
    std::vector<JointCargo> cargoes;
    /// The vertices at rest that lie farthest along each axis, either way.
    std::optional<std::array<Lanes, 6>> outermost;

    void add_at_rest(const Lanes point) {
        if (!outermost) outermost.emplace().fill(point);
        for (int axis = 0; axis < 3; ++axis) {
            if (point[axis] < (*outermost)[axis][axis]) (*outermost)[axis] = point;
            if (point[axis] > (*outermost)[3 + axis][axis]) (*outermost)[3 + axis] = point;
        }
    }
};

std::vector<RowOffsets> row_offsets(const SceneContent& scene, const NodeContent& node,
                                    std::span<const WeightRange> weights) {
    std::vector<RowOffsets> rows(1);
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const MorphTargetContent& target = scene[*node.mesh].morph_targets[i];
        if (target.rows.empty()) continue;
        rows.resize(std::max<std::size_t>(rows.size(), target.rows.back() + 1));
        const float at_rest = rest_weight(scene, node, i);
        for (std::size_t entry = 0; entry < target.rows.size(); ++entry) {
            const Lanes delta = lanes_of(target.position_deltas[entry]);
            RowOffsets& row = rows[target.rows[entry]];
            row.range.min += least(delta * weights[i].min, delta * weights[i].max);
            row.range.max += most(delta * weights[i].min, delta * weights[i].max);
            row.at_rest += delta * at_rest;
        }
    }
    return rows;
}

void measure(Showing& showing, const SceneContent& scene, std::span<const WeightRange> weights,
             std::span<const Affine> absolute) {
    const NodeContent& node = *showing.node;
    const MeshContent& mesh = scene[*node.mesh];
    const std::vector<RowOffsets> offsets = row_offsets(scene, node, weights);
    // Many small meshes may share one large skin, so each takes only the joints that it uses.
    std::vector<std::uint32_t> places(node.skin ? scene[*node.skin].joints.size() : 0,
                                      format::no_index);
    std::vector<Affine> binds;
    std::vector<Affine> skinning;
    const auto place_of = [&](std::uint32_t joint) {
        if (places[joint] == format::no_index) {
            places[joint] = static_cast<std::uint32_t>(binds.size());
            const BoneContent& bone = scene[*node.skin].joints[joint];
            showing.cargoes.push_back({joint});
            binds.push_back(affine_of(bone.inverse_bind));
            skinning.push_back(absolute[index_of(bone.node)] * binds.back());
        }
        return places[joint];
    };
    if (!node.skin) showing.cargoes.resize(1);
    for (const GeometryContent& geometry : mesh.geometries) {
        const VertexContent& vertices = geometry.vertices;
        const auto rows = vertices.get<std::uint32_t>(channel::morph_row);
        const std::array joints{vertices.get<glm::uvec4>(channel::joints(0)),
                                vertices.get<glm::uvec4>(channel::joints(1))};
        const std::array shares{vertices.get<glm::vec4>(channel::weights(0)),
                                vertices.get<glm::vec4>(channel::weights(1))};
        const std::size_t influences = joints[1].empty() ? 4 : 8;
        for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
            const Lanes position = lanes_of(mesh.positions[vertices.position_indices[vertex]]);
            const RowOffsets& offset = offsets[rows.empty() ? 0 : rows[vertex]];
            const Box range{position + offset.range.min, position + offset.range.max};
            if (!node.skin) {
                showing.cargoes[0].cargo.add(range);
                showing.add_at_rest(position + offset.at_rest);
                continue;
            }
            Lanes at_rest{};
            for (std::size_t i = 0; i < influences; ++i) {
                const float share = shares[i / 4][vertex][static_cast<int>(i % 4)];
                if (share == 0) break;
                const std::uint32_t place =
                    place_of(joints[i / 4][vertex][static_cast<int>(i % 4)]);
                showing.cargoes[place].cargo.add(range.transformed(binds[place]));
                at_rest += skinning[place].point(position + offset.at_rest) * share;
            }
            showing.add_at_rest(at_rest);
        }
    }
}

void merge(Cargo& cargo, const Cargo& other) {
    cargo.box.add(other.box);
    cargo.radius = std::max(cargo.radius, other.radius);
}

/// Hands a showing's vertices to the nodes that move them, and returns their greatest stretch.
float distribute(const Showing& showing, std::size_t node, const SceneContent& scene,
                 const Extremes& extremes, ModelShape& shape) {
    if (!showing.node->skin) {
        merge(shape.nodes[node].own, showing.cargoes[0].cargo);
        return extremes.stretches[node];
    }
    float stretch = 0;
    const std::vector<BoneContent>& joints = scene[*showing.node->skin].joints;
    for (const auto& [i, cargo] : showing.cargoes) {
        merge(shape.nodes[index_of(joints[i].node)].own, cargo);
        stretch = std::max(stretch, extremes.stretches[index_of(joints[i].node)] *
                                        stretch_of(affine_of(joints[i].inverse_bind)));
    }
    return stretch;
}

std::vector<float> longest_deltas(const MeshContent& mesh) {
    std::vector<float> lengths(mesh.morph_targets.size());
    for (std::size_t i = 0; i < lengths.size(); ++i) {
        for (const auto& delta : mesh.morph_targets[i].position_deltas) {
            lengths[i] = std::max(lengths[i], length(lanes_of(delta)));
        }
    }
    return lengths;
}

/// Fills in each node's own cargo and morph reach. Returns a box within that of the model at rest.
Box measure_meshes(const SceneContent& scene, const Extremes& extremes,
                   std::span<const Affine> absolute, ModelShape& shape) {
    std::map<std::pair<MeshId, std::optional<SkinId>>, std::size_t> places;
    std::vector<Showing> showings;
    for (const NodeContent& node : scene.nodes) {
        if (node.mesh && places.try_emplace({*node.mesh, node.skin}, showings.size()).second) {
            showings.push_back({&node});
        }
    }
    std::vector<std::vector<float>> deltas(showings.size());
    const auto position_count = [&](std::size_t i) {
        return scene[*showings[i].node->mesh].positions.size();
    };
    for_each_batched(showings.size(), position_count, [&](std::size_t i) {
        const MeshId mesh = *showings[i].node->mesh;
        measure(showings[i], scene, extremes.weights[index_of(mesh)], absolute);
        deltas[i] = longest_deltas(scene[mesh]);
    });

    Box inner;
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const NodeContent& node = scene.nodes[i];
        if (!node.mesh) continue;
        const std::size_t place = places.at({*node.mesh, node.skin});
        const Showing& showing = showings[place];
        const float stretch = distribute(showing, i, scene, extremes, shape);
        float morphed = 0;
        for (std::size_t target = 0; target < deltas[place].size(); ++target) {
            const WeightRange& weight = extremes.weights[index_of(*node.mesh)][target];
            const float reach =
                shape.nodes[i].morph_reach.emplace_back(deltas[place][target] * stretch);
            morphed += reach * std::max(-weight.min, weight.max);
        }
        shape.morph_rounding = std::max(shape.morph_rounding, morphed / largest_stored_delta);
        if (!showing.outermost || node.morph_weights != showing.node->morph_weights) continue;
        for (const Lanes vertex : *showing.outermost) {
            const Lanes point = node.skin ? vertex : absolute[i].point(vertex);
            inner.add({point, point});
        }
    }
    return inner;
}

}  // namespace

Parts parts_of(const Transform& transform) {
    Parts parts;
    for (std::size_t i = 0; i < parts.size(); ++i)
        parts[i] = value_of(transform, static_cast<TrackProperty>(i));
    return parts;
}

void Cargo::add(const Box& vertices) {
    box.add(vertices);
    const Lanes corner = most(-vertices.min, vertices.max);
    radius = std::max(radius, length(corner));
}

void Cargo::add(const Cargo& child, const Transform& transform) {
    const Parts parts = parts_of(transform);
    const auto [offset, rotation, scale, shear] = parts;
    const float reach = child.radius * animation::stretch_of(scale, shear);
    radius = std::max(radius, length(offset) + reach);
    if (child.box.empty()) return;
    // A box swells each time that it is turned, which the ball around the child puts a stop to.
    box.add(child.box.transformed(Affine{} * parts).within(offset, reach));
}

ModelShape measure_shape(const SceneContent& scene, std::span<const std::vector<Curve>> clips) {
    ModelShape shape;
    shape.nodes.resize(scene.nodes.size());
    std::vector<Affine> absolute;
    absolute.reserve(scene.nodes.size());
    for (const glm::dmat4& matrix : absolute_transforms(scene))
        absolute.push_back(affine_of(matrix));

    const Box inner = measure_meshes(scene, find_extremes(scene, clips), absolute, shape);
    Box origins;
    for (std::size_t i = scene.nodes.size(); i-- > 0;) {
        NodeShape& node = shape.nodes[i];
        merge(node.branch, node.own);
        if (const auto& parent = scene.nodes[i].parent) {
            node.base = {absolute[index_of(*parent)], stretch_of(absolute[index_of(*parent)])};
            shape.nodes[index_of(*parent)].branch.add(node.branch, scene.nodes[i].transform);
        }
        shape.rest_box.add(node.own.box.transformed(absolute[i]));
        origins.add({absolute[i].origin, absolute[i].origin});
    }
    shape.size = (inner.empty() ? origins : inner).extent();
    // A model that is a point at rest, as one that pops up is, gets the precision of a small one.
    if (!std::isnormal(shape.size)) shape.size = 0.01F;
    return shape;
}

}  // namespace galley::pipeline::animation
