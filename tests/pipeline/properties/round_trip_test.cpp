// Random scenes come out of cook, load and export within the bounds of docs/models.md.
#include "export/commands.hpp"
#include "importers/gltf/gltf_importer.hpp"
#include "pipeline/animation/cooked_model.hpp"
#include "pipeline/animation/scenes.hpp"
#include "pipeline/properties/random_scene.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

#include <galley/pipeline/text.hpp>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <sstream>

using namespace galley;
using namespace galley::pipeline;
using namespace galley::test;

namespace {

struct Corner {
    glm::dvec3 position{0};
    glm::dvec3 normal{0};
    glm::dvec2 uv{0};
};

/// In world space, counter-clockwise from the front.
struct Triangle {
    std::array<Corner, 3> corners;
    /// How far a corner may be from where it should.
    double slack = 0;
};

using Triangles = std::vector<Triangle>;

/// The design's bound, and what floats lose on the way through a few transforms.
double slack_of(const MeshContent& mesh, const glm::dmat4& transform) {
    glm::dvec3 least(HUGE_VAL);
    glm::dvec3 most(-HUGE_VAL);
    for (const glm::vec3& position : mesh.positions) {
        least = glm::min(least, glm::dvec3(position));
        most = glm::max(most, glm::dvec3(position));
    }
    // Repeated, this finds the direction that the transform stretches most.
    const glm::dmat3 linear(transform);
    glm::dvec3 direction(0.6, 0.5, 0.7);
    for (int i = 0; i < 40; ++i) direction = glm::normalize(linear * direction * linear);
    const double stretch = glm::length(linear * direction);
    const double extent = std::max({most.x - least.x, most.y - least.y, most.z - least.z});
    const double reach = stretch * glm::length(glm::max(-least, most)) + glm::length(transform[3]);
    return std::min(stretch * extent / 16384, 0.001) + 5e-7 * reach;
}

/// `posed` gives the positions.
Triangles triangles_of(const SceneContent& scene, const PosedVertices& posed) {
    Triangles triangles;
    const std::vector<glm::dmat4> absolute = absolute_transforms(scene);
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (!scene.nodes[node].mesh) continue;
        const MeshContent& mesh = scene[*scene.nodes[node].mesh];
        const glm::dmat3 turn = glm::transpose(glm::inverse(glm::dmat3(absolute[node])));
        const double slack = slack_of(mesh, absolute[node]);
        std::size_t first = 0;
        for (const GeometryContent& geometry : mesh.geometries) {
            const auto normals = geometry.vertices.get<glm::vec3>(channel::normal);
            const auto uvs = geometry.vertices.get<glm::vec2>(channel::uv(0));
            for (std::size_t i = 0; i < geometry.indices.size(); ++i) {
                if (i % 3 == 0) triangles.push_back({.slack = slack});
                const std::uint32_t vertex = geometry.indices[i];
                Corner& corner =
                    triangles.back().corners[glm::determinant(turn) < 0 ? 2 - i % 3 : i % 3];
                corner.position = posed[node][first + vertex];
                if (!normals.empty()) corner.normal = turn * glm::dvec3(normals[vertex]);
                if (!uvs.empty()) corner.uv = uvs[vertex];
            }
            first += geometry.vertices.size();
        }
    }
    return triangles;
}

Triangles triangles_of_obj(const std::string& text) {
    std::map<std::string, std::vector<glm::dvec3>> lists;
    Triangles triangles;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        std::string keyword;
        words >> keyword;
        if (keyword != "f") {
            glm::dvec3& value = lists[keyword].emplace_back(0);
            words >> value.x >> value.y >> value.z;
            continue;
        }
        const auto next = [&](const char* list) {
            std::size_t index = 0;
            if (std::isdigit(words.ignore().peek()) == 0) return glm::dvec3(0);
            words >> index;
            return lists[list].at(index - 1);
        };
        for (Corner& corner : triangles.emplace_back().corners) {
            corner.position = next("v");
            const glm::dvec3 uv = next("vt");
            corner.uv = {uv.x, 1 - uv.y};
            corner.normal = next("vn");
        }
    }
    return triangles;
}

/// Of two corners, as a share of what is allowed.
using Distance = double (*)(const Corner& wanted, const Corner& found, double slack);

double by_position(const Corner& wanted, const Corner& found, double slack) {
    return glm::distance(wanted.position, found.position) / slack;
}

double by_every_channel(const Corner& wanted, const Corner& found, double slack) {
    const double chord = glm::distance(glm::normalize(wanted.normal), glm::normalize(found.normal));
    const glm::dvec2 shift = glm::abs(wanted.uv - found.uv) * 8192.0;
    return std::max(
        {by_position(wanted, found, slack), glm::degrees(chord) / 0.5, shift.x, shift.y});
}

/// Pairs each triangle with its nearest, from any corner, and returns the worst pair's distance.
double worst_match(const Triangles& wanted, Triangles found, Distance distance,
                   bool any_winding = false) {
    REQUIRE(found.size() == wanted.size());
    double worst = 0;
    for (const Triangle& triangle : wanted) {
        std::pair nearest{HUGE_VAL, std::size_t{0}};
        for (std::size_t other = 0; other < found.size(); ++other) {
            for (std::size_t way = 0; way < (any_winding ? 6 : 3); ++way) {
                double apart = 0;
                for (std::size_t i = 0; i < 3 && apart < nearest.first; ++i) {
                    const Corner& corner = found[other].corners[(way + i * (1 + way / 3)) % 3];
                    const double each = distance(triangle.corners[i], corner, triangle.slack);
                    apart = std::isnan(each) ? HUGE_VAL : std::max(apart, each);
                }
                nearest = std::min(nearest, {apart, other});
            }
        }
        worst = std::max(worst, nearest.first);
        found.erase(found.begin() + static_cast<std::ptrdiff_t>(nearest.second));
    }
    return worst;
}

class CookedFolder {
public:
    CookedFolder(const SceneContent& scene, MemoryContext& context)
        : cooked_(folder_.write("model.gly", as_text(cook_scene(scene, context)))) {}

    [[nodiscard]] Triangles as_obj(const exporting::ExportOptions& options = {}) const {
        return triangles_of_obj(exported("a.obj", options));
    }
    [[nodiscard]] SceneContent as_glb() const {
        return MemoryContext().import<GltfImporter>("a.glb", exported("a.glb", {}));
    }

private:
    [[nodiscard]] std::string exported(std::string_view name,
                                       const exporting::ExportOptions& options) const {
        exporting::export_asset(cooked_, folder_ / name, options);
        return read_file(folder_ / name);
    }

    ScratchFolder folder_;
    std::filesystem::path cooked_;
};

}  // namespace

TEST_CASE("a random scene keeps its triangles, normals and UVs through cook, load and export") {
    const std::uint32_t seed = GENERATE(range(0U, 160U));
    CAPTURE(seed);
    MemoryContext context;
    context.setting_values["flatten"] = {seed % 4 == 1};
    context.setting_values["quantize"] = {seed % 8 != 2};
    context.setting_values["meshlets"] = {seed % 8 == 3};
    context.setting_values["lods"] = {seed % 8 == 3 ? 2.0 : 0.0};
    const SceneContent scene = random_scene(seed);
    const Triangles wanted = triangles_of(scene, reference_pose(scene));
    const CookedFolder cooked(scene, context);

    CHECK(worst_match(wanted, cooked.as_obj(), by_every_channel) <= 1);
    const SceneContent again = cooked.as_glb();
    CHECK(worst_match(wanted, triangles_of(again, reference_pose(again)), by_every_channel) <= 1);
}

TEST_CASE("a random character keeps its poses through cook, load and export") {
    const std::uint32_t seed = GENERATE(range(1000U, 1030U));
    CAPTURE(seed);
    MemoryContext context;
    const SceneContent scene = random_character(seed);
    const CookedFolder cooked(scene, context);
    const SceneContent again = cooked.as_glb();

    for (std::size_t clip = 0; clip < scene.animations.size(); ++clip) {
        const float time = scene.animations[clip].duration * static_cast<float>(seed % 7) / 6.1F;
        CAPTURE(clip, time);
        Triangles wanted =
            triangles_of(scene, reference_pose(scene, &scene.animations[clip], time));
        const double slack = model_size(scene) / 2000;
        for (Triangle& triangle : wanted) triangle.slack = slack;

        const Triangles posed = cooked.as_obj({.clip = std::to_string(clip), .time = time});
        CHECK(worst_match(wanted, posed, by_position, true) <= 1);
        const PosedVertices replayed = reference_pose(again, &again.animations.at(clip), time);
        CHECK(worst_match(wanted, triangles_of(again, replayed), by_position, true) <= 1);
    }
}
