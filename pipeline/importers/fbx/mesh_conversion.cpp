#include "importers/fbx/mesh_conversion.hpp"

#include "importers/fbx/mesh_source.hpp"

#include <galley/pipeline/parallel.hpp>
#include <galley/pipeline/triangulate.hpp>

#include <glm/geometric.hpp>
#include <glm/gtc/color_space.hpp>
#include <glm/matrix.hpp>

#include <cmath>

namespace galley::pipeline::fbx {

namespace {

constexpr std::size_t polygons_per_task = 16384;
constexpr std::size_t vertices_per_task = 65536;

/// A recipe's transform, for each kind of vector.
struct Placement {
    explicit Placement(const glm::dmat4& transform) : points(transform), directions(transform) {
        const glm::dmat3 linear(transform);
        const double volume = glm::determinant(linear);
        mirrors = volume < 0;
        // Unlike the inverse, the cofactors exist for a transform that flattens.
        const glm::dmat3 cofactors(glm::cross(linear[1], linear[2]),
                                   glm::cross(linear[2], linear[0]),
                                   glm::cross(linear[0], linear[1]));
        const double side = std::cbrt(volume);
        normals = glm::mat3(volume != 0 ? cofactors / (side * std::abs(side)) : cofactors);
    }

    glm::dmat4 points;
    glm::mat3 directions;
    glm::mat3 normals{1};
    bool mirrors = false;
};

/// The polygons of one surface.
struct Group {
    Array<std::uint32_t> polygons;
    /// For each polygon, the number of corners that the group has before it.
    Array<std::uint32_t> first_vertices;
    std::uint32_t vertex_count = 0;
};

std::map<Surface, Group> group_by_surface(const MeshSource& mesh, std::size_t& points_and_lines) {
    const Polygons& polygons = mesh.polygons;
    std::map<Surface, Group> groups;
    Surface surface;
    for (const TextureLayer& layer : mesh.texture_layers) {
        surface.textures.emplace_back(layer.property, -1);
    }
    Group* group = nullptr;
    for (std::uint32_t polygon = 0; polygon < polygons.size(); ++polygon) {
        if (polygons.corner_count(polygon) < 3) {
            ++points_and_lines;
            continue;
        }
        const std::uint32_t corner = polygons.starts[polygon];
        const auto update = [&](std::int32_t& choice, std::int32_t next) {
            if (std::exchange(choice, next) != next) group = nullptr;
        };
        // Where the list of materials stops short, its last one goes on.
        update(surface.material, mesh.materials.at(polygons, corner, surface.material));
        for (std::size_t layer = 0; layer < surface.textures.size(); ++layer) {
            update(surface.textures[layer].second,
                   mesh.texture_layers[layer].textures.at(polygons, corner, -1));
        }
        if (group == nullptr) group = &groups[surface];
        group->polygons.push_back(polygon);
        group->first_vertices.push_back(group->vertex_count);
        group->vertex_count += polygons.corner_count(polygon);
    }
    return groups;
}

class GeometryBuilder {
public:
    GeometryBuilder(const MeshSource& mesh, const Placement& placement, const Group& group)
        : mesh_(mesh), placement_(placement), corners_(group.vertex_count) {
        const std::size_t triangle_count = group.vertex_count - 2 * group.polygons.size();
        geometry_.indices.resize(3 * triangle_count);
        geometry_.vertices.position_indices.resize(group.vertex_count);
        parallel_ranges(group.polygons.size(), polygons_per_task,
                        [&](std::size_t begin, std::size_t end) {
                            for (std::size_t i = begin; i < end; ++i) add_polygon(group, i);
                        });
    }

    void add_normals() {
        if (!mesh_.smoothing_groups.empty()) {
            geometry_.smoothing = Smoothing::by_group;
            add_channel(channel::smoothing_group,
                        [&](std::uint32_t corner) { return mesh_.smoothing_groups[corner]; });
        }
        if (mesh_.normals.empty()) return;
        add_channel(channel::normal, [&](std::uint32_t corner) { return normal_at(corner); });
        if (mesh_.tangents.empty() || mesh_.binormals.empty()) return;
        add_channel(channel::tangent, [&](std::uint32_t corner) {
            const glm::vec3 tangent = placement_.directions * at(mesh_.tangents, corner);
            const glm::vec3 binormal = placement_.directions * at(mesh_.binormals, corner);
            const bool flipped = glm::dot(glm::cross(normal_at(corner), tangent), binormal) < 0;
            return glm::vec4(tangent, flipped ? -1 : 1);
        });
    }

    void add_uvs() {
        for (std::size_t set = 0; set < mesh_.uv_sets.size(); ++set) {
            add_channel(channel::uv(set), [&](std::uint32_t corner) {
                const glm::vec2 uv = at(mesh_.uv_sets[set], corner);
                return std::isfinite(uv.x + uv.y) ? glm::vec2(uv.x, 1 - uv.y) : glm::vec2(0, 1);
            });
        }
    }

    void mark_quads(const Group& group) {
        if (mesh_.uv_sets.empty() || group.vertex_count == 3 * group.polygons.size()) return;
        const auto marks = geometry_.vertices.add<std::uint32_t>(channel::in_quad);
        for (std::size_t i = 0; i < group.polygons.size(); ++i) {
            const std::uint32_t count = mesh_.polygons.corner_count(group.polygons[i]);
            std::fill_n(&marks[group.first_vertices[i]], count, count == 4 ? 1 : 0);
        }
    }

    void add_colors(bool are_srgb) {
        for (std::size_t set = 0; set < mesh_.color_sets.size(); ++set) {
            add_channel(channel::color(set), [&](std::uint32_t corner) {
                const glm::vec4 color =
                    mesh_.color_sets[set].at(mesh_.polygons, corner, glm::vec4(1));
                return are_srgb ? glm::vec4(glm::convertSRGBToLinear(glm::vec3(color)), color.a)
                                : color;
            });
        }
    }

    void add_weights(const SkinWeights& weights) {
        for (std::size_t set = 0; 4 * set < weights.widest(); ++set) {
            const auto four = [&]<class Number>(std::uint32_t corner, Number Influence::* field) {
                const std::span<const Influence> all = weights.at(mesh_.polygons.positions[corner]);
                glm::vec<4, Number> numbers(0);
                for (int i = 0; i < 4 && 4 * set + i < all.size(); ++i) {
                    numbers[i] = all[4 * set + i].*field;
                }
                return numbers;
            };
            add_channel(channel::joints(set),
                        [&](std::uint32_t corner) { return four(corner, &Influence::joint); });
            add_channel(channel::weights(set),
                        [&](std::uint32_t corner) { return four(corner, &Influence::weight); });
        }
    }

    void add_morph_rows() {
        add_channel(channel::morph_row,
                    [&](std::uint32_t corner) { return mesh_.polygons.positions[corner]; });
    }

    GeometryContent finish() && { return std::move(geometry_); }

private:
    void add_polygon(const Group& group, std::size_t place) {
        const std::uint32_t start = mesh_.polygons.starts[group.polygons[place]];
        const std::uint32_t count = mesh_.polygons.corner_count(group.polygons[place]);
        const std::uint32_t first = group.first_vertices[place];
        const auto positions = std::span(mesh_.polygons.positions).subspan(start, count);
        for (std::uint32_t i = 0; i < count; ++i) {
            corners_[first + i] = start + i;
            geometry_.vertices.position_indices[first + i] = positions[i];
        }

        const auto triangles =
            std::span(geometry_.indices).subspan(3 * (first - 2 * place), 3 * (count - 2));
        triangulate_polygon(mesh_.positions, positions, triangles);
        for (std::uint32_t& index : triangles) index += first;
        for (std::size_t i = 0; placement_.mirrors && i < triangles.size(); i += 3) {
            std::swap(triangles[i + 1], triangles[i + 2]);
        }
    }

    template <class ValueAt>
    void add_channel(std::string_view name, const ValueAt& value_at) {
        const auto values = geometry_.vertices.add<decltype(value_at(0U))>(name);
        parallel_ranges(values.size(), vertices_per_task, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) values[i] = value_at(corners_[i]);
        });
    }

    template <class Item>
    [[nodiscard]] Item at(const Layer<Item>& layer, std::uint32_t corner) const {
        return layer.at(mesh_.polygons, corner, Item(0));
    }
    [[nodiscard]] glm::vec3 normal_at(std::uint32_t corner) const {
        return placement_.normals * at(mesh_.normals, corner);
    }

    const MeshSource& mesh_;
    const Placement& placement_;
    /// For each vertex, the corner that it is made from.
    Array<std::uint32_t> corners_;
    GeometryContent geometry_;
};

std::vector<MorphTargetContent> convert_shapes(const MeshRecipe& recipe, const Placement& placement,
                                               std::size_t position_count) {
    std::vector<MorphTargetContent> targets;
    for (const BlendChannel& channel : recipe.blend_channels) {
        for (std::size_t shape = 0; shape < channel.shapes.size(); ++shape) {
            auto& target = targets.emplace_back(read_morph_target(channel, shape, position_count));
            for (glm::vec3& delta : target.position_deltas) delta = placement.directions * delta;
            for (glm::vec3& delta : target.normal_deltas) delta = placement.normals * delta;
        }
    }
    return targets;
}

}  // namespace

ConvertedMesh convert_mesh(const MeshRecipe& recipe) {
    MeshSource mesh = read_mesh_source(*recipe.geometry);
    const Placement placement(recipe.transform);
    const bool is_skinned = !recipe.clusters.empty();
    const SkinWeights weights =
        is_skinned ? SkinWeights(recipe.clusters, mesh.positions.size()) : SkinWeights();

    ConvertedMesh converted{.uv_set_names = mesh.uv_set_names};
    MeshContent& content = converted.content;
    content.morph_targets = convert_shapes(recipe, placement, mesh.positions.size());
    for (const auto& [surface, group] : group_by_surface(mesh, converted.points_and_lines)) {
        GeometryBuilder builder(mesh, placement, group);
        builder.add_normals();
        builder.add_uvs();
        builder.mark_quads(group);
        builder.add_colors(recipe.has_srgb_colors);
        builder.add_weights(weights);
        if (!content.morph_targets.empty()) builder.add_morph_rows();
        content.geometries.push_back(std::move(builder).finish());
        converted.surfaces.push_back(surface);
    }
    converted.has_unbound_vertices =
        is_skinned && std::ranges::any_of(mesh.polygons.positions, [&](std::uint32_t position) {
            return weights.at(position).front().joint == recipe.clusters.size();
        });

    content.positions = std::move(mesh.positions);
    if (recipe.transform != glm::dmat4(1)) {
        for (glm::vec3& position : content.positions) {
            position = placement.points * glm::dvec4(position, 1);
        }
    }
    return converted;
}

}  // namespace galley::pipeline::fbx
