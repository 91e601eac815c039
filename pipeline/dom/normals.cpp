// A generated normal is the sum of the face normals that it smooths over, each weighted by the
// face's angle there, so that it does not depend on how polygons were triangulated.
#include <galley/pipeline/mesh_helpers.hpp>
#include <galley/pipeline/parallel.hpp>

#include "dom/corners.hpp"
#include "dom/directions.hpp"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <map>
#include <vector>

namespace galley::pipeline {

namespace {

constexpr std::size_t items_per_task = 1U << 14U;

/// The triangles of several geometries as one list, since a surface is smooth across materials.
struct Surface {
    /// The position index of each corner.
    Array<std::uint32_t> points;
    Array<glm::vec3> face_normals;
    Array<float> angles;

    Surface(const MeshContent& mesh, std::span<GeometryContent* const> geometries) {
        for (const GeometryContent* geometry : geometries) {
            append_per_corner(points, *geometry, geometry->vertices.position_indices);
        }
        face_normals.resize(points.size() / 3);
        angles.resize(points.size());
        parallel_ranges(face_normals.size(), items_per_task,
                        [&](std::size_t begin, std::size_t end) {
                            for (std::size_t face = begin; face < end; ++face) measure(mesh, face);
                        });
    }

    static void append_per_corner(Array<std::uint32_t>& list, const GeometryContent& geometry,
                                  std::span<const std::uint32_t> per_vertex) {
        const std::size_t start = list.size();
        list.resize(start + geometry.indices.size());
        std::ranges::transform(geometry.indices, list.data() + start,
                               [&](std::uint32_t vertex) { return per_vertex[vertex]; });
    }

    void measure(const MeshContent& mesh, std::size_t face) {
        const glm::dvec3 a = mesh.positions[points[3 * face]];
        const glm::dvec3 b = mesh.positions[points[3 * face + 1]];
        const glm::dvec3 c = mesh.positions[points[3 * face + 2]];
        face_normals[face] = unit_or_zero(glm::cross(b - a, c - a));
        const glm::vec3 ab = unit_or_zero(b - a);
        const glm::vec3 bc = unit_or_zero(c - b);
        const glm::vec3 ca = unit_or_zero(a - c);
        angles[3 * face] = angle_between(ab, -ca);
        angles[3 * face + 1] = angle_between(bc, -ab);
        angles[3 * face + 2] = angle_between(ca, -bc);
    }

    [[nodiscard]] const glm::vec3& facing(std::uint32_t corner) const {
        return face_normals[corner / 3];
    }
    [[nodiscard]] glm::vec3 weighted(std::uint32_t corner) const {
        return facing(corner) * angles[corner];
    }

    /// `sum` as a normal, or the corner's own face where the faces cancel or have no area.
    [[nodiscard]] glm::vec3 finish(const glm::vec3& sum, std::uint32_t corner) const {
        if (glm::dot(sum, sum) > 1e-12F) return glm::normalize(sum) + 0.0F;
        return has_direction(facing(corner)) ? facing(corner) + 0.0F : glm::vec3(0, 1, 0);
    }
};

using Corners = std::span<const std::uint32_t>;

/// Gives `smooth` the corners at each point in turn. Each range of points gets its own copy of it.
template <class Smooth>
void for_each_point(const MeshContent& mesh, const Surface& surface, const Smooth& smooth) {
    const CornersByPoint corners(surface.points, mesh.positions.size());
    parallel_ranges(mesh.positions.size(), items_per_task, [&](std::size_t begin, std::size_t end) {
        Smooth own = smooth;
        for (std::size_t point = begin; point < end; ++point) own(corners[point]);
    });
}

struct GroupSmoother {
    const Surface& surface;
    std::span<const std::uint32_t> groups;
    std::span<glm::vec3> normals;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> by_group;

    void operator()(Corners corners) {
        by_group.clear();
        for (const std::uint32_t corner : corners) by_group.emplace_back(groups[corner], corner);
        std::ranges::sort(by_group);
        for (auto begin = by_group.begin(), end = begin; begin != by_group.end();) {
            glm::vec3 sum(0);
            for (; end != by_group.end() && end->first == begin->first; ++end) {
                sum += surface.weighted(end->second);
            }
            for (; begin != end; ++begin)
                normals[begin->second] = surface.finish(sum, begin->second);
        }
    }
};

struct CreaseSmoother {
    struct Facet {
        glm::vec3 facing{0};
        glm::vec3 weighted{0};
    };

    const Surface& surface;
    float least_cosine;
    std::span<glm::vec3> normals;
    std::vector<Facet> facets;

    /// Each corner is compared with each facet, so a hub of many faces pools those that are alike.
    void collect(Corners corners) {
        facets.clear();
        if (corners.size() <= 64) {
            for (const auto corner : corners) {
                facets.push_back({surface.facing(corner), surface.weighted(corner)});
            }
            return;
        }
        std::map<long, Facet> pools;
        for (const std::uint32_t corner : corners) {
            const glm::vec3 cell = surface.facing(corner) * 16.0F;
            Facet& pool =
                pools[(std::lround(cell.x) * 64 + std::lround(cell.y)) * 64 + std::lround(cell.z)];
            pool.facing += surface.facing(corner);
            pool.weighted += surface.weighted(corner);
        }
        for (const auto& [cell, pool] : pools) {
            facets.push_back({unit_or_zero(pool.facing), pool.weighted});
        }
    }

    void operator()(Corners corners) {
        collect(corners);
        for (const std::uint32_t corner : corners) {
            const glm::vec3& facing = surface.facing(corner);
            const float least = has_direction(facing) ? least_cosine : -1;
            glm::vec3 sum(0);
            for (const Facet& facet : facets) {
                if (glm::dot(facing, facet.facing) >= least) sum += facet.weighted;
            }
            normals[corner] = surface.finish(sum, corner);
        }
    }
};

Array<glm::vec3> corner_normals(const MeshContent& mesh,
                                std::span<GeometryContent* const> geometries, Smoothing rule,
                                float crease_angle) {
    const Surface surface(mesh, geometries);
    Array<glm::vec3> normals(surface.points.size());
    if (rule == Smoothing::flat) {
        for (std::uint32_t corner = 0; corner < normals.size(); ++corner) {
            normals[corner] = surface.finish(glm::vec3(0), corner);
        }
    } else if (rule == Smoothing::by_group) {
        Array<std::uint32_t> groups;
        for (const GeometryContent* geometry : geometries) {
            Surface::append_per_corner(
                groups, *geometry, geometry->vertices.get<std::uint32_t>(channel::smoothing_group));
        }
        for_each_point(mesh, surface, GroupSmoother{surface, groups, normals});
    } else {
        // The slack keeps a prism whose faces meet at exactly the angle from being half smooth.
        const auto least = static_cast<float>(std::cos(glm::radians(double{crease_angle})) - 1e-5);
        for_each_point(mesh, surface, CreaseSmoother{surface, least, normals});
    }
    return normals;
}

bool lacks_normals(const GeometryContent* geometry) {
    const auto normals = geometry->vertices.get<glm::vec3>(channel::normal);
    return normals.size() != geometry->vertices.size() ||
           !std::ranges::all_of(normals,
                                [](const glm::vec3& normal) { return has_direction(normal); });
}

void fill_missing(GeometryContent& geometry, std::span<glm::vec3> generated) {
    const auto given = geometry.vertices.get<glm::vec3>(channel::normal);
    if (given.empty()) {
        geometry.vertices.add<glm::vec3>(channel::normal);
    } else {
        for (std::size_t corner = 0; corner < generated.size(); ++corner) {
            const glm::vec3& normal = given[geometry.indices[corner]];
            if (has_direction(normal)) generated[corner] = normal;
        }
    }
    set_corner_values(geometry, channel::normal, std::as_bytes(generated));
}

}  // namespace

void calculate_normals(MeshContent& mesh, float crease_angle) {
    // Groups go by the source's position indices, so they come before positions are merged.
    for (const Smoothing rule :
         {Smoothing::flat, Smoothing::by_group, Smoothing::by_crease_angle}) {
        std::vector<GeometryContent*> geometries;
        for (GeometryContent& geometry : mesh.geometries) {
            if (geometry.smoothing == rule) geometries.push_back(&geometry);
        }
        if (std::ranges::none_of(geometries, lacks_normals)) continue;
        if (rule == Smoothing::by_crease_angle) merge_duplicate_positions(mesh);

        Array<glm::vec3> normals = corner_normals(mesh, geometries, rule, crease_angle);
        std::span<glm::vec3> rest = normals;
        for (GeometryContent* geometry : geometries) {
            const std::size_t count = geometry->indices.size();
            if (lacks_normals(geometry)) fill_missing(*geometry, rest.first(count));
            rest = rest.subspan(count);
        }
    }
    for (GeometryContent& geometry : mesh.geometries) {
        geometry.vertices.remove(channel::smoothing_group);
        geometry.smoothing = Smoothing::by_crease_angle;
    }
}

}  // namespace galley::pipeline
