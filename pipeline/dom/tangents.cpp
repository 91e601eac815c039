// The MikkTSpace convention: corners share a tangent where they have one position, normal and UV,
// and their faces are joined by edges and mirror the image alike. It is the sum of those faces'
// U directions, each laid into the normal's plane and weighted by the face's angle in that plane.
// A quad counts as split along its shorter diagonal in the image, however it is drawn.
#include <galley/pipeline/mesh_helpers.hpp>
#include <galley/pipeline/parallel.hpp>
#include <galley/pipeline/triangulate.hpp>

#include "dom/corners.hpp"
#include "dom/directions.hpp"
#include "dom/disjoint_sets.hpp"
#include "dom/weld.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

namespace galley::pipeline {

namespace {

constexpr std::size_t corners_per_task = 1U << 14U;

struct Face {
    glm::vec3 u_direction;
    /// -1 where the image is mirrored, and 0 where the UVs span no area.
    float sign;
};

/// The first corners of a quad's triangles, which are drawn as (a, b, c) and (a, c, d).
struct Quad {
    std::uint32_t abc;
    std::uint32_t acd;
    /// They count as (a, b, d) and (b, c, d).
    bool is_turned = false;
};

std::vector<Quad> find_quads(const GeometryContent& geometry) {
    const auto marks = geometry.vertices.get<std::uint32_t>(channel::in_quad);
    const IndexCollection& indices = geometry.indices;
    std::vector<Quad> quads;
    for (std::uint32_t first = 0; !marks.empty() && first + 6 <= indices.size(); first += 3) {
        const std::span six(&indices[first], 6);
        // Swapping the winding swaps the triangles' parts.
        const bool is_in_order = six[2] == six[4];
        if (six[0] != six[3] || (!is_in_order && six[1] != six[5]) ||
            std::ranges::any_of(six, [&](std::uint32_t vertex) { return marks[vertex] == 0; })) {
            continue;
        }
        quads.push_back(is_in_order ? Quad{first, first + 3} : Quad{first + 3, first});
        first += 3;
    }
    return quads;
}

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

    [[nodiscard]] glm::dvec2 uv_step(std::uint32_t from, std::uint32_t to) const {
        return uvs.empty() ? glm::vec2(0) : uvs[points[to]] - uvs[points[from]];
    }

    /// Doubled. V runs down the image here, and up it in the convention.
    [[nodiscard]] double uv_area(std::uint32_t first) const {
        const glm::dvec2 to_second = uv_step(first, first + 1);
        const glm::dvec2 to_third = uv_step(first, first + 2);
        return to_second.y * to_third.x - to_second.x * to_third.y;
    }

    void choose_diagonal(Quad& quad) {
        const auto lengths = [&](std::uint32_t from, std::uint32_t to) {
            return std::pair<float, float>(glm::length(uv_step(from, to)),
                                           glm::distance(position(from), position(to)));
        };
        quad.is_turned = lengths(quad.abc + 1, quad.acd + 2) < lengths(quad.abc, quad.abc + 2);
        if (!quad.is_turned) return;
        points[quad.abc + 2] = points[quad.acd + 2];
        points[quad.acd] = points[quad.abc + 1];
    }

    /// A quad that folds over in the image is mirrored or not as its larger half is.
    void match_halves(const Quad& quad) {
        float& first = faces[quad.abc / 3].sign;
        float& second = faces[quad.acd / 3].sign;
        if (first * second >= 0) return;
        first = second =
            std::abs(uv_area(quad.abc)) >= std::abs(uv_area(quad.acd)) ? first : second;
    }

    [[nodiscard]] Face measure(std::uint32_t first) const {
        const double area = uv_area(first);
        const glm::dvec3 along_u =
            (position(first + 2) - position(first)) * uv_step(first, first + 1).y -
            (position(first + 1) - position(first)) * uv_step(first, first + 2).y;
        const glm::vec3 direction = unit_or_zero(along_u * area);
        return {direction, !has_direction(direction) ? 0.0F : area > 0 ? 1.0F : -1.0F};
    }

    [[nodiscard]] glm::vec3 weighted(std::uint32_t corner, const glm::dvec3& normal) const {
        const auto in_plane = [&](const glm::dvec3& vector) {
            return vector - normal * glm::dot(normal, vector);
        };
        const glm::dvec3 here = position(corner);
        const glm::dvec3 next = in_plane(position(next_corner(corner)) - here);
        const glm::dvec3 previous = in_plane(position(previous_corner(corner)) - here);
        const glm::vec3 direction = in_plane(faces[corner / 3].u_direction);
        if (!has_direction(direction)) return glm::vec3(0);
        const double squares = glm::dot(next, next) * glm::dot(previous, previous);
        const double cosine = squares > 0 ? glm::dot(next, previous) / std::sqrt(squares) : 0;
        return direction * (angle_of(static_cast<float>(cosine)) / glm::length(direction));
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
    std::vector<Quad> quads = find_quads(geometry);
    for (Quad& quad : quads) surface.choose_diagonal(quad);
    surface.faces.resize(surface.points.size() / 3);
    parallel_ranges(surface.faces.size(), corners_per_task,
                    [&](std::size_t begin, std::size_t end) {
                        for (std::size_t face = begin; face < end; ++face) {
                            surface.faces[face] = surface.measure(3 * face);
                        }
                    });
    for (const Quad& quad : quads) surface.match_halves(quad);

    const CornersByPoint corners(surface.points, vertices.size());
    Array<glm::vec4> tangents(surface.points.size());
    parallel_ranges(vertices.size(), corners_per_task, [&](std::size_t begin, std::size_t end) {
        Fans fans(surface);
        for (std::size_t point = begin; point < end; ++point) fans.solve(corners[point], tangents);
    });
    for (const Quad& quad : quads) {
        if (!quad.is_turned) continue;
        tangents[quad.abc + 2] = tangents[quad.acd + 1];
        tangents[quad.acd] = tangents[quad.abc];
    }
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
