#include <galley/pipeline/mesh_builder.hpp>
#include <galley/pipeline/mesh_helpers.hpp>
#include <galley/pipeline/parallel.hpp>
#include <galley/pipeline/triangulate.hpp>

#include "importers/obj/obj_importer.hpp"
#include "measures.hpp"
#include "shapes.hpp"
#include "support/catch.hpp"
#include "support/memory_context.hpp"

#include <meshoptimizer.h>
#include <glm/ext/matrix_transform.hpp>

#include <numbers>
#include <numeric>
#include <random>

using namespace galley::pipeline;
using namespace galley::test;

namespace {

using Outline = std::vector<glm::vec2>;

/// Checks that the triangles cover the outline once, in each of several planes.
void check_fill(const Outline& outline) {
    double area = 0;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const glm::dvec2 a = outline[i];
        const glm::dvec2 b = outline[(i + 1) % outline.size()];
        area += (a.x * b.y - a.y * b.x) / 2;
    }
    const std::array<std::array<glm::vec3, 2>, 3> planes{
        {{{{1, 0, 0}, {0, 1, 0}}}, {{{1, 0, 0}, {0, 0, 1}}}, {{{0, 0, -1}, {0, 1, 0}}}}};
    for (const auto& [across, up] : planes) {
        std::vector<glm::vec3> points;
        for (const glm::vec2& point : outline) points.push_back(across * point.x + up * point.y);
        std::vector<std::uint32_t> corners(points.size());
        std::iota(corners.begin(), corners.end(), 0);
        std::vector<std::uint32_t> triangles(3 * (points.size() - 2));
        triangulate_polygon(points, corners, triangles);

        std::vector<glm::vec3> filled;
        filled.reserve(triangles.size());
        for (const std::uint32_t corner : triangles) filled.push_back(points.at(corner));
        // A triangle outside the outline would need one of the other winding to make up for it.
        REQUIRE_THAT(area_of(filled), WithinRel(std::abs(area), 1e-9));
    }
}

Outline star(std::size_t corners, float inner_radius, unsigned seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> radius(inner_radius, 1);
    Outline outline(corners);
    for (std::size_t i = 0; i < corners; ++i) {
        const double angle = 2 * std::numbers::pi * i / corners;
        outline[i] = glm::vec2(std::cos(angle), std::sin(angle)) * radius(random);
    }
    return outline;
}

template <class T>
std::vector<T> corner_values(const MeshContent& mesh, std::string_view name,
                             std::size_t geometry = 0) {
    const GeometryContent& from = mesh.geometries.at(geometry);
    std::vector<T> values;
    values.reserve(from.indices.size());
    for (const std::uint32_t vertex : from.indices)
        values.push_back(from.vertices.get<T>(name)[vertex]);
    return values;
}

std::vector<glm::vec3> corner_points(const MeshContent& mesh) {
    const GeometryContent& geometry = mesh.geometries.at(0);
    std::vector<glm::vec3> points;
    points.reserve(geometry.indices.size());
    for (const std::uint32_t vertex : geometry.indices) {
        points.push_back(mesh.positions[geometry.vertices.position_indices[vertex]]);
    }
    return points;
}

std::size_t welded_size(MeshContent mesh) {
    merge_duplicate_positions(mesh);
    merge_duplicate_vertices(mesh.geometries[0]);
    optimize_for_cache(mesh, mesh.geometries[0]);
    return mesh.geometries[0].vertices.size();
}

bool near(const glm::vec3& a, const glm::vec3& b) { return glm::distance(a, b) < 1e-4F; }

MeshContent unshared_quad() {
    return mesh_of({{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 0, 0}, {1, 1, 0}, {0, 1, 0}});
}

}  // namespace

TEST_CASE("concave, collinear and keyholed polygons are filled exactly from any corner", "[I6]") {
    Outline outline = GENERATE(
        Outline{{2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0}},
        Outline{{4, 0}, {2, 1}, {0, 4}, {0, 0}},
        Outline{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 1}, {0, 1}},
        Outline{{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}},
        Outline{{0, 0},
                {7, 0},
                {7, 3},
                {6, 3},
                {6, 1},
                {5, 1},
                {5, 3},
                {4, 3},
                {4, 1},
                {3, 1},
                {3, 3},
                {0, 3}},
        // Two holes, on bridges from one corner.
        Outline{{0, 0},
                {2, 1},
                {2, 2},
                {4, 1},
                {2, 1},
                {0, 0},
                {6, 0},
                {6, 6},
                {0, 6},
                {0, 0},
                {1, 3},
                {1, 5},
                {2, 4},
                {1, 3}},
        // A hole that touches the rim, a repeated corner, a spike, and two squares that meet in a
        // point.
        Outline{{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 3}, {3, 1}},
        Outline{{0, 0}, {2, 0}, {2, 0}, {2, 2}, {0, 2}},
        Outline{{0, 0}, {2, 0}, {2, 1}, {5, 1}, {2, 1}, {2, 2}, {0, 2}},
        Outline{{0, 0}, {1, 0}, {1, 1}, {2, 1}, {2, 2}, {1, 2}, {1, 1}, {0, 1}});
    for (std::size_t start = 0; start < 2 * outline.size(); ++start) {
        CAPTURE(outline.size(), start);
        check_fill(outline);
        std::ranges::rotate(outline, outline.begin() + 1);
        if (start + 1 == outline.size()) std::ranges::reverse(outline);
    }
}

TEST_CASE("random and very large polygons are filled exactly") {
    for (unsigned seed = 0; seed < 200; ++seed) check_fill(star(5 + seed, 0.1F, seed));
    check_fill(star(100'000, 0.99F, 1));
}

TEST_CASE("a corner on a straight edge belongs to a triangle with area") {
    const std::vector<glm::vec3> points{{0, 0, 0}, {1, 0, 0}, {2, 0, 0},
                                        {3, 0, 0}, {3, 1, 0}, {0, 1, 0}};
    std::vector<std::uint32_t> triangles(12);
    triangulate_polygon(points, std::array{0U, 1U, 2U, 3U, 4U, 5U}, triangles);
    const std::vector<glm::vec3> filled = corner_points(mesh_of(points, triangles));
    for (std::size_t i = 0; i < 4; ++i) CHECK(area_vector(filled, i).z > 0);
}

TEST_CASE("a polygon that crosses itself still uses each corner in n - 2 triangles") {
    Outline outline = star(500, 0.2F, 3);
    std::ranges::shuffle(outline, std::mt19937(3));
    std::vector<glm::vec3> points;
    for (const glm::vec2& point : outline) points.emplace_back(point, 0);
    std::vector<std::uint32_t> corners(points.size());
    std::iota(corners.begin(), corners.end(), 0);
    std::vector<std::uint32_t> triangles(3 * 498, 999);
    triangulate_polygon(points, corners, triangles);
    CHECK(std::set(triangles.begin(), triangles.end()) == std::set(corners.begin(), corners.end()));
}

TEST_CASE("generated normals follow the source's smoothing rule, or else the crease angle",
          "[G7]") {
    MeshContent mesh = box();
    SECTION("hard past the angle") {
        calculate_normals(mesh, 60);
        CHECK(welded_size(mesh) == 24);
        const auto normals = corner_values<glm::vec3>(mesh, channel::normal);
        for (std::size_t i = 0; i < 36; ++i)
            CHECK(near(normals[i], area_vector(corner_points(mesh), i / 3) * 2.0));
    }
    SECTION("smooth within it, however the faces were split") {
        calculate_normals(mesh, 90);
        CHECK(welded_size(mesh) == 8);
        const auto normals = corner_values<glm::vec3>(mesh, channel::normal);
        for (std::size_t i = 0; i < 36; ++i)
            CHECK(near(normals[i], glm::normalize(corner_points(mesh)[i] - 0.5F)));
    }
    SECTION("one group is smooth at any angle") {
        mesh.geometries[0].smoothing = Smoothing::by_group;
        set_channel(mesh, channel::smoothing_group, std::vector<std::uint32_t>(8, 1));
        calculate_normals(mesh, 0);
        CHECK(welded_size(mesh) == 8);
        CHECK(mesh.geometries[0].vertices.find(channel::smoothing_group) == nullptr);
    }
    SECTION("flat is hard at any angle") {
        mesh.geometries[0].smoothing = Smoothing::flat;
        calculate_normals(mesh, 180);
        CHECK(welded_size(mesh) == 24);
    }
}

TEST_CASE("a surface is smooth across its materials") {
    MeshContent mesh = mesh_of({{0, 0, 0}, {0, 0, 1}, {1, 0.2F, 0}, {-1, 0.2F, 0}}, {0, 1, 2});
    mesh.geometries.push_back(mesh.geometries[0]);
    mesh.geometries[1].indices = {0, 3, 1};
    calculate_normals(mesh, 60);
    CHECK(near(corner_values<glm::vec3>(mesh, channel::normal, 0)[0], {0, 1, 0}));
    CHECK(near(corner_values<glm::vec3>(mesh, channel::normal, 1)[0], {0, 1, 0}));
}

TEST_CASE("only missing normals are generated, and back-to-back faces do not cancel") {
    MeshContent mesh = mesh_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {0, 1, 2, 2, 1, 0});
    set_channel<glm::vec3>(mesh, channel::normal, {{1, 0, 0}, {0, 0, 0}, {NAN, 0, 0}});
    calculate_normals(mesh, 180);
    const std::vector<glm::vec3> expected{{1, 0, 0},  {0, 0, 1},  {0, 0, 1},
                                          {0, 0, -1}, {0, 0, -1}, {1, 0, 0}};
    CHECK(corner_values<glm::vec3>(mesh, channel::normal) == expected);
}

TEST_CASE("the hub of a fan of many faces gets one normal") {
    std::vector<glm::vec3> points{{0, 0, 0.1F}};
    std::vector<std::uint32_t> indices;
    for (const glm::vec2& point : star(20'000, 1, 0)) points.emplace_back(point, 0);
    for (std::uint32_t i = 0; i < 20'000; ++i)
        indices.insert(indices.end(), {0, i + 1, (i + 1) % 20'000 + 1});
    MeshContent mesh = mesh_of(points, indices);
    calculate_normals(mesh, 60);
    CHECK(welded_size(mesh) == points.size());
    CHECK(glm::distance(corner_values<glm::vec3>(mesh, channel::normal)[0], {0, 0, 1}) < 0.002F);
}

TEST_CASE("welding joins equal vertices and keeps apart those that differ in any channel", "[G8]") {
    MeshContent mesh = unshared_quad();
    mesh.positions[3].x = -0.0F;
    CHECK(welded_size(mesh) == 4);

    const std::string name = GENERATE("color0", "weights0", "wetness");
    std::vector<glm::vec4> values(6, glm::vec4(1));
    set_channel(mesh, name, values);
    CHECK(welded_size(mesh) == 4);
    values[3].w = 0.5F;
    set_channel(mesh, name, values);
    CHECK(welded_size(mesh) == 5);
    set_channel<glm::vec2>(mesh, "uv1", {{0, 0}, {0, 0}, {0, 0}, {0, 0}, {0, 1}, {0, 0}});
    CHECK(welded_size(mesh) == 6);
}

TEST_CASE(
    "a large shuffled mesh keeps its triangles, in an order within 3% of the whole-mesh one") {
    MeshContent mesh = terrain(400);
    GeometryContent& geometry = mesh.geometries[0];
    shuffle_triangles(geometry);
    const auto triangles = [&] {
        std::vector<std::array<std::uint32_t, 3>> list(geometry.indices.size() / 3);
        for (std::size_t i = 0; i < geometry.indices.size(); ++i) {
            list[i / 3][i % 3] = geometry.vertices.position_indices[geometry.indices[i]];
        }
        std::ranges::sort(list);
        return list;
    };
    const auto misses = [](const IndexCollection& indices) {
        return meshopt_analyzeVertexCache(indices.data(), indices.size(), 160'000, 16, 0, 0).acmr;
    };
    const auto before = triangles();
    IndexCollection whole = geometry.indices;
    meshopt_optimizeVertexCache(whole.data(), whole.data(), whole.size(), 160'000);

    optimize_for_cache(mesh, geometry);

    CHECK((triangles() == before));
    CHECK(geometry.vertices.size() == 160'000);
    CHECK(misses(geometry.indices) <= 1.03 * misses(whole));
    std::uint32_t unused = 0;
    const auto is_next_or_used = [&](std::uint32_t vertex) {
        if (vertex == unused) ++unused;
        return vertex < unused;
    };
    CHECK(std::ranges::all_of(geometry.indices, is_next_or_used));
}

TEST_CASE("a tangent runs along U, and its bitangent up the image") {
    MeshContent mesh = unshared_quad();
    set_channel<glm::vec2>(mesh, "uv1", {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}});
    calculate_normals(mesh, 60);
    calculate_tangents(mesh, mesh.geometries[0], 1);
    for (const glm::vec4& tangent : corner_values<glm::vec4>(mesh, channel::tangent)) {
        CHECK(near(tangent, {0, 1, 0}));
        CHECK(near(glm::cross({0, 0, 1}, glm::vec3(tangent)) * tangent.w, {-1, 0, 0}));
    }
}

TEST_CASE("a triangle whose UVs are equal gets a unit tangent at right angles to its normal",
          "[G5]") {
    MeshContent mesh = mesh_of({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
    set_channel(mesh, "uv0", std::vector<glm::vec2>(3, {0.5F, 0.5F}));
    calculate_normals(mesh, 60);
    calculate_tangents(mesh, mesh.geometries[0], 0);
    for (const glm::vec4& tangent : corner_values<glm::vec4>(mesh, channel::tangent)) {
        CHECK_THAT(glm::length(glm::vec3(tangent)), WithinAbs(1, 1e-6));
        CHECK_THAT(tangent.x + tangent.y + tangent.z, WithinAbs(0, 1e-6));
        CHECK(std::abs(tangent.w) == 1);
    }
}

TEST_CASE("a mirrored seam splits into tangents of opposite sign, and the source's are kept",
          "[G6]") {
    MeshContent mesh = mesh_of({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, 1, 0}, {1, 1, 0}, {2, 1, 0}},
                               {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4});
    set_channel<glm::vec2>(mesh, "uv0", {{0, 1}, {1, 1}, {0, 1}, {0, 0}, {1, 0}, {0, 0}});
    const glm::vec4 given(0, 1, 0, -1);
    set_channel<glm::vec4>(mesh, channel::tangent, {{}, {}, {}, given, {}, {}});
    calculate_normals(mesh, 60);
    calculate_tangents(mesh, mesh.geometries[0], 0);

    CHECK(welded_size(mesh) == 8);
    const auto tangents = corner_values<glm::vec4>(mesh, channel::tangent);
    for (std::size_t i = 0; i < 12; ++i) {
        CHECK(tangents[i] == (i == 5  ? given
                              : i < 6 ? glm::vec4(1, 0, 0, 1)
                                      : glm::vec4(-1, 0, 0, -1)));
    }
}

TEST_CASE("tangents are Blender's on a bent, mirrored patch, in quads and in triangles") {
    const std::string patch =
        "v 0 0 0\nv 1 0 .5\nv 2 0 0\nv 0 1 .25\nv 1.25 1 1\nv 2 1.5 .25\n"
        "v 0 2 0\nv 1 2.5 .5\nv 2.5 2 0\n"
        "vt 0 0\nvt .5 .125\nvt .125 0\nvt 0 .5\nvt .375 .5\nvt 0 .625\n"
        "vt .125 1\nvt .75 .875\nvt .25 .875\n";
    // From Blender 3.4's `calc_tangents` with the normals below: at the middle point, on the plain
    // and the mirrored side, and at the first.
    const auto [faces, plain, mirrored, first] =
        GENERATE(table<std::string, glm::vec3, glm::vec3, glm::vec3>(
            {{"f 1/1 2/2 5/5 4/4\nf 2/2 3/3 6/6 5/5\nf 4/4 5/5 8/8 7/7\nf 5/5 6/6 9/9 8/8\n",
              {0.976, 0.208, -0.061},
              {-0.994, -0.095, 0.062},
              {0.964, -0.178, 0.197}},
             {"f 1/1 2/2 5/5\nf 1/1 5/5 4/4\nf 2/2 3/3 6/6\nf 2/2 6/6 5/5\n"
              "f 4/4 5/5 8/8\nf 4/4 8/8 7/7\nf 5/5 6/6 9/9\nf 5/5 9/9 8/8\n",
              {0.995, -0.083, -0.062},
              {-0.996, -0.069, 0.062},
              {0.972, -0.080, 0.223}}}));
    MeshContent mesh = MemoryContext().import<ObjImporter>("a.obj", patch + faces).meshes.at(0);
    VertexContent& vertices = mesh.geometries.at(0).vertices;
    std::ranges::transform(vertices.position_indices,
                           vertices.add<glm::vec3>(channel::normal).begin(), [&](std::uint32_t at) {
                               return glm::vec3((glm::vec2(mesh.positions[at]) - 1.0F) / 4.0F, 1);
                           });
    const float handedness = GENERATE(1.0F, -1.0F);
    const glm::vec3 mirror(1, 1, handedness);
    transform_mesh(mesh, glm::scale(glm::dmat4(1), glm::dvec3(mirror)));

    calculate_tangents(mesh, mesh.geometries[0], 0);

    const auto tangents = vertices.get<glm::vec4>(channel::tangent);
    int compared = 0;
    for (std::size_t i = 0; i < tangents.size(); ++i) {
        const float x = mesh.positions[vertices.position_indices[i]].x;
        const float y = mesh.positions[vertices.position_indices[i]].y;
        if (x != 1.25F && x + y != 0) continue;
        const glm::vec3 expected = x == 0 ? first : tangents[i].w == handedness ? plain : mirrored;
        CHECK(glm::distance(glm::vec3(tangents[i]) * mirror, expected) < 0.002F);
        ++compared;
    }
    CHECK(compared >= 3);
}

TEST_CASE("a mirrored, stretched mesh still faces outward") {
    MeshContent mesh = box();
    calculate_normals(mesh, 60);
    glm::dmat4 transform = glm::scale(glm::dmat4(1), {-1, 5, 1});
    transform[1][0] = 2;
    transform_mesh(mesh, transform);
    CHECK_THAT(volume_of(corner_points(mesh)), WithinAbs(5, 1e-5));
    const auto normals = corner_values<glm::vec3>(mesh, channel::normal);
    for (std::size_t i = 0; i < 36; ++i)
        CHECK(near(normals[i], glm::normalize(area_vector(corner_points(mesh), i / 3))));
}

TEST_CASE("any affine matrix, even a singular one, splits into a transform and back") {
    std::mt19937 random(5);
    std::uniform_int_distribution<int> entry(-2, 2);
    for (int round = 0; round < 3000; ++round) {
        glm::dmat4 matrix(1);
        for (int i = 0; i < 12; ++i) matrix[i / 3][i % 3] = entry(random);
        const glm::dmat4 again = Transform::from_matrix(matrix).matrix();
        CAPTURE(round);
        for (int column = 0; column < 4; ++column)
            REQUIRE(glm::distance(again[column], matrix[column]) < 1e-5);
    }
}

TEST_CASE("MeshBuilder shares equal corners and groups triangles by material") {
    MeshBuilder builder("sign");
    const auto uv = builder.create_vertex_channel<glm::vec2>("uv0");
    for (const glm::vec3& point : box().positions) builder.create_position(point);
    const auto add = [&](std::uint32_t material, std::array<std::uint32_t, 3> corners) {
        builder.set_material(MaterialId{material});
        for (const std::uint32_t corner : corners) {
            builder.set_vertex_channel_data(uv, {corner, 0});
            builder.add_triangle_vertex(corner);
        }
    };
    add(7, {0, 1, 3});
    add(2, {4, 6, 7});
    add(7, {0, 3, 2});
    const auto finish = [&] { return std::move(builder).finish_mesh(); };

    SECTION("in order") {
        const MeshContent mesh = finish();
        REQUIRE(mesh.geometries.size() == 2);
        CHECK(mesh.geometries[0].material == MaterialId{7});
        CHECK(mesh.geometries[0].indices == IndexCollection{0, 1, 2, 0, 2, 3});
        CHECK(mesh.geometries[0].vertices.position_indices == Array<std::uint32_t>{0, 1, 3, 2});
        CHECK(corner_values<glm::vec2>(mesh, "uv0", 1) ==
              std::vector<glm::vec2>{{4, 0}, {6, 0}, {7, 0}});
    }
    SECTION("and names misuse") {
        CHECK_THROWS_WITH(builder.add_triangle_vertex(8), mentions("position 8"));
        CHECK_THROWS_WITH(builder.create_vertex_channel<float>("late"),
                          mentions("before the first"));
        builder.add_triangle_vertex(0);
        CHECK_THROWS_WITH(finish(), mentions("unfinished"));
    }
}

TEST_CASE("a parallel loop reports its earliest failure") {
    const auto fail_from_40 = [](std::size_t i) {
        if (i >= 40) throw ContentError(std::to_string(i));
    };
    CHECK_THROWS_WITH(parallel_for(10'000, fail_from_40), "40");
}
