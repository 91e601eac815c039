// Levels of detail and meshlets.
#include "cooked_model.hpp"
#include "measures.hpp"
#include "shapes.hpp"
#include "support/catch.hpp"

#include <bit>
#include <map>

using namespace galley::pipeline;
using namespace galley::test;

namespace {

/// Moves the triangles of the far half of a terrain to a second geometry, and returns it.
GeometryContent& split_in_two(MeshContent& mesh) {
    mesh.geometries.push_back(mesh.geometries[0]);
    IndexCollection& near = mesh.geometries[0].indices;
    IndexCollection& far = mesh.geometries[1].indices;
    near.resize(near.size() / 2);
    far.erase(far.begin(), far.begin() + std::ssize(near));
    return mesh.geometries[1];
}

std::ptrdiff_t open_edges(const CookedModel& model, std::size_t level) {
    const galley::IndexView indices = model.geometry().indices(model.part(), level);
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> uses;
    for (std::size_t i = 0; i < indices.size(); ++i)
        ++uses[std::minmax({indices[i], indices[i / 3 * 3 + (i + 1) % 3]})];
    return std::ranges::count_if(uses, [](const auto& edge) { return edge.second == 1; });
}

}  // namespace

TEST_CASE("each level has about half the triangles of the last, the same shape and more error") {
    MeshContent mesh = terrain(60);
    const bool faceted = GENERATE(false, true);
    if (faceted) {
        mesh.geometries[0].vertices.remove(channel::normal);
        mesh.geometries[0].smoothing = Smoothing::flat;
    }
    const CookedModel model(scene_of(mesh), {.lods = 3});

    const auto levels = model.part().levels;
    REQUIRE(levels.size() == 4);
    CHECK(levels[0].index_count == mesh.geometries[0].indices.size());
    CHECK(levels[0].error == 0);
    CHECK(model->vertex_buffers().size() == 1);
    for (std::size_t level = 1; level < 4; ++level) {
        CHECK_THAT(levels[level].index_count, WithinRel(levels[level - 1].index_count / 2.0, 0.1));
        CHECK(levels[level].error > levels[level - 1].error);
        CHECK(levels[level].error < 0.02F);
        CHECK_THAT(area_of(model.corners(model.part(), "position", level)),
                   WithinRel(area_of(model.world_corners()), 0.02));
    }
}

TEST_CASE("levels keep every point of the border between parts") {
    SceneContent scene = scene_of(terrain(41));
    split_in_two(scene.meshes[0]).material = add_material(scene, {1, 0, 0});
    const CookedModel model(std::move(scene), {.lods = 2});

    const auto border = [&](std::size_t level) {
        const auto near = distinct(model.corners(model.part(0, 0), "position", level));
        const auto far = distinct(model.corners(model.part(0, 1), "position", level));
        return std::ranges::count_if(near, [&](const auto& point) { return far.contains(point); });
    };
    CHECK(border(0) == 41);
    CHECK(border(2) == 41);
    CHECK(model.part(0, 1).levels[2].index_count < 0.3 * model.part(0, 1).levels[0].index_count);
}

TEST_CASE("levels keep the edges at which instances of one part may meet") {
    SceneContent scene = scene_of(terrain(41));
    scene[scene.add_node("second")].mesh = MeshId{0};
    const CookedModel model(std::move(scene), {.lods = 2});

    CHECK(open_edges(model, 2) == 4 * 40);
}

TEST_CASE("a part that is simplified patch by patch halves, and opens no hole") {
    const CookedModel model(scene_of(terrain(260)), {.lods = 2});
    const auto levels = model.part().levels;
    for (std::size_t level = 1; level <= 2; ++level) {
        CHECK_THAT(levels[level].index_count, WithinRel(levels[level - 1].index_count / 2.0, 0.02));
        CHECK(levels[level].error > levels[level - 1].error);
    }
    CHECK(levels[2].error < 0.001F);
    CHECK(open_edges(model, 2) == 4 * 259);
}

TEST_CASE("a fan of very many triangles keeps them all, in its levels and meshlets too") {
    constexpr std::uint32_t blades = 50'000;
    std::vector<glm::vec3> points{{0, -1, 0}};
    std::vector<std::uint32_t> indices;
    for (std::uint32_t i = 0; i <= blades; ++i) points.emplace_back(i, 0, 0);
    for (std::uint32_t i = 1; i <= blades; ++i) indices.insert(indices.end(), {0, i + 1, i});
    const CookedModel model(scene_of(mesh_of(points, indices)), {.lods = 1, .meshlets = true});

    CHECK_THAT(area_of(model.world_corners()), WithinRel(blades / 2.0, 1e-6));
    CHECK(model.part().levels[1].index_count == 3 * blades);
    std::uint32_t triangles = 0;
    for (const auto& meshlet : model.part().meshlets.meshlets) triangles += meshlet.triangle_count;
    CHECK(triangles == blades);
}

TEST_CASE("no triangle of any level spans a UV seam") {
    SceneContent scene = scene_of(terrain(41));
    for (glm::vec2& uv : split_in_two(scene.meshes[0]).vertices.get<glm::vec2>("uv0")) uv.x += 4;
    const CookedModel model(std::move(scene), {.flatten = true, .lods = 3});

    REQUIRE(model->meshes()[0].parts.size() == 1);
    const auto uvs = model.corners(model.part(), "uv0", 3);
    CHECK(uvs.size() < model.part().levels[0].index_count / 6);
    for (std::size_t i = 0; i < uvs.size(); ++i) REQUIRE((uvs[i].x > 2) == (uvs[i / 3 * 3].x > 2));
}

TEST_CASE("a part that cannot shrink repeats its last level, and keeps its shape") {
    const CookedModel model(scene_of(terrain(2)), {.lods = 2});
    REQUIRE(model.part().levels.size() == 3);
    CHECK(model.part().levels[2].index_count == 6);
    CHECK(model.part().levels[2].first_index == 0);
}

TEST_CASE("meshlets hold every triangle once, inside spheres and cones that cull safely") {
    // The larger is clustered patch by patch.
    const std::uint32_t side = GENERATE(50U, 190U);
    const CookedModel model(scene_of(terrain(side)), {.meshlets = true});
    const galley::ModelMeshlets& clusters = model.part().meshlets;
    const galley::ChannelView positions = model.geometry().channel(model.part(), "position");
    const glm::vec3 eye(0.5F, -3, 0.5F);

    std::set<std::set<std::uint32_t>> triangles;
    std::size_t count = 0;
    std::size_t culled = 0;
    for (const galley::format::Meshlet& meshlet : clusters.meshlets) {
        const glm::vec3 view = glm::normalize(std::bit_cast<glm::vec3>(meshlet.cone_apex) - eye);
        const bool faces_away =
            glm::dot(view, std::bit_cast<glm::vec3>(meshlet.cone_axis)) >= meshlet.cone_cutoff;
        culled += faces_away ? 1 : 0;
        for (std::uint32_t triangle = 0; triangle < meshlet.triangle_count; ++triangle, ++count) {
            std::array<std::uint32_t, 3> vertices{};
            std::array<glm::vec3, 3> points{};
            for (std::size_t i = 0; i < 3; ++i) {
                vertices[i] =
                    clusters.vertices[meshlet.first_vertex +
                                      clusters.corners[meshlet.first_corner + 3 * triangle + i]];
                points[i] = std::bit_cast<glm::vec4>(positions[vertices[i]]);
                REQUIRE(glm::distance(points[i], std::bit_cast<glm::vec3>(meshlet.sphere.center)) <=
                        meshlet.sphere.radius + 1e-6F);
            }
            if (faces_away)
                REQUIRE(glm::dot(area_vector(points, 0), glm::dvec3(points[0] - eye)) >= 0);
            triangles.emplace(vertices.begin(), vertices.end());
        }
    }
    CHECK(count == std::size_t{2} * (side - 1) * (side - 1));
    CHECK(triangles.size() == count);
    CHECK(culled > clusters.meshlets.size() / 2);
}
