// The MikkTSpace convention: corners share a tangent where they have one position, normal and UV,
// and their faces are joined by edges and mirror the image alike. It is the sum of those faces'
// U directions, each laid into the normal's plane and weighted by the face's angle in that plane.
#include <galley/pipeline/mesh_helpers.hpp>
#include <galley/pipeline/parallel.hpp>

#include "dom/corners.hpp"
#include "dom/directions.hpp"
#include "dom/disjoint_sets.hpp"
#include "dom/weld.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

namespace galley::pipeline {

namespace {

constexpr std::size_t grain = 1U << 14U;

struct Face {
    glm::vec3 u_direction;
    /// -1 where the image is mirrored, and 0 where the UVs span no area.
    float sign;
};

struct Surface {
    std::span<const glm::vec3> positions;
    const VertexContent& vertices;
    std::span<const glm::vec3> normals;
    std::span<const glm::vec2> uvs;
    /// For each corner, the first vertex with its position, normal and UV.
    Array<std::uint32_t> points;
    Array<Face> faces;

    [[nodiscard]] glm::dvec3 position(std::uint32_t corner) const {
        return positions[vertices.position_indices[points[corner]]];
    }

    [[nodiscard]] Face measure(std::uint32_t first) const {
        if (uvs.empty()) return {glm::vec3(0), 0};
        const glm::dvec2 to_second = uvs[points[first + 1]] - uvs[points[first]];
        const glm::dvec2 to_third = uvs[points[first + 2]] - uvs[points[first]];
        // V runs down the image here, and up it in the convention.
        const double area = to_second.y * to_third.x - to_second.x * to_third.y;
        const glm::dvec3 along_u = (position(first + 2) - position(first)) * to_second.y -
                                   (position(first + 1) - position(first)) * to_third.y;
        const glm::vec3 direction = unit_or_zero(along_u * area);
        return {direction, !has_direction(direction) ? 0.0F : area > 0 ? 1.0F : -1.0F};
    }

    [[nodiscard]] glm::vec3 weighted(std::uint32_t corner, const glm::dvec3& normal) const {
        const auto in_plane = [&](const glm::dvec3& vector) {
            return unit_or_zero(vector - normal * glm::dot(normal, vector));
        };
        return in_plane(faces[corner / 3].u_direction) *
               angle_between(in_plane(position(next_corner(corner)) - position(corner)),
                             in_plane(position(previous_corner(corner)) - position(corner)));
    }
};

/// Works out the tangents of the corners at one point.
class Fans {
public:
    explicit Fans(const Surface& surface) : surface_(surface) {}

    void solve(std::span<const std::uint32_t> corners, std::span<glm::vec4> tangents) {
        if (corners.empty()) return;
        join_across_edges(corners);
        const glm::vec3 normal = unit_or_zero(surface_.normals[surface_.points[corners[0]]]);
        sums_.assign(corners.size(), glm::vec3(0));
        std::uint32_t any_usable = 0;
        for (std::uint32_t i = 0; i < corners.size(); ++i) {
            if (sign(corners[i]) == 0) continue;
            sums_[fans_.root(i)] += surface_.weighted(corners[i], normal);
            any_usable = i;
        }
        for (std::uint32_t i = 0; i < corners.size(); ++i) {
            // A face whose UVs say nothing borrows from a neighbour.
            const std::uint32_t source = sign(corners[i]) != 0 ? i : any_usable;
            const glm::vec3& sum = sums_[fans_.root(source)];
            const glm::vec3 tangent = unit_or_zero(sum - normal * glm::dot(normal, sum));
            const bool usable =
                has_direction(tangent) && std::abs(glm::dot(tangent, normal)) < 1e-3F;
            tangents[corners[i]] = glm::vec4(usable ? tangent : any_perpendicular(normal),
                                             sign(corners[source]) < 0 ? -1 : 1);
        }
    }

private:
    [[nodiscard]] float sign(std::uint32_t corner) const { return surface_.faces[corner / 3].sign; }

    void join_across_edges(std::span<const std::uint32_t> corners) {
        edges_.clear();
        for (std::uint32_t i = 0; i < corners.size(); ++i) {
            for (const std::uint32_t end : {next_corner(corners[i]), previous_corner(corners[i])}) {
                edges_.emplace_back(surface_.points[end], sign(corners[i]), i);
            }
        }
        std::ranges::sort(edges_);
        fans_.reset(corners.size());
        for (std::size_t i = 1; i < edges_.size(); ++i) {
            const auto& [end, mirror, corner] = edges_[i];
            const auto& [last_end, last_mirror, last_corner] = edges_[i - 1];
            if (end == last_end && mirror == last_mirror) fans_.join(corner, last_corner);
        }
    }

    const Surface& surface_;
    /// The far end of an edge from the point, its face's sign, and its place among the corners.
    std::vector<std::tuple<std::uint32_t, float, std::uint32_t>> edges_;
    DisjointSets fans_;
    std::vector<glm::vec3> sums_;
};

Array<glm::vec4> corner_tangents(const MeshContent& mesh, const GeometryContent& geometry,
                                 std::size_t uv_set) {
    const VertexContent& vertices = geometry.vertices;
    const std::string uv = channel::uv(uv_set);
    std::vector<const VertexChannel*> identity{vertices.find(channel::normal), vertices.find(uv)};
    if (identity[0] == nullptr) throw ContentError(mesh.identity, "tangents need normals");
    std::erase(identity, nullptr);

    Surface surface{mesh.positions, vertices, vertices.get<glm::vec3>(channel::normal),
                    vertices.get<glm::vec2>(uv), geometry.indices};
    remap(surface.points, first_alike(vertices, identity));
    surface.faces.resize(surface.points.size() / 3);
    parallel_ranges(surface.faces.size(), grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t face = begin; face < end; ++face) {
            surface.faces[face] = surface.measure(3 * face);
        }
    });

    const CornersByPoint corners(surface.points, vertices.size());
    Array<glm::vec4> tangents(surface.points.size());
    parallel_ranges(vertices.size(), grain, [&](std::size_t begin, std::size_t end) {
        Fans fans(surface);
        for (std::size_t point = begin; point < end; ++point) fans.solve(corners[point], tangents);
    });
    return tangents;
}

bool is_given(const glm::vec4& tangent) { return has_direction(tangent); }

}  // namespace

void calculate_tangents(const MeshContent& mesh, GeometryContent& geometry, std::size_t uv_set) {
    const auto given = geometry.vertices.get<glm::vec4>(channel::tangent);
    if (!given.empty() && std::ranges::all_of(given, is_given)) return;

    Array<glm::vec4> tangents = corner_tangents(mesh, geometry, uv_set);
    if (given.empty()) geometry.vertices.add<glm::vec4>(channel::tangent);
    for (std::size_t corner = 0; corner < tangents.size() && !given.empty(); ++corner) {
        const glm::vec4& tangent = given[geometry.indices[corner]];
        if (is_given(tangent)) tangents[corner] = tangent;
    }
    set_corner_values(geometry, channel::tangent, std::as_bytes(std::span(tangents)));
}

}  // namespace galley::pipeline
