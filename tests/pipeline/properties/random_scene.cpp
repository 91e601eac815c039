#include "pipeline/properties/random_scene.hpp"

#include <glm/gtc/quaternion.hpp>

#include <cmath>
#include <random>

namespace galley::test {

using namespace pipeline;

namespace {

class SceneMaker {
public:
    explicit SceneMaker(std::uint32_t seed) : random_(seed) {}

    SceneContent make() && {
        for (const float red : {0.0F, 0.5F, 1.0F}) {
            scene_.add(MaterialContent{.shading = BasicMaterialContent{.diffuse = {red, 0, 0}}});
        }
        for (std::uint32_t count = 1 + below(4); count > 0; --count) scene_.add(mesh());
        for (std::uint32_t count = 1 + below(7); count > 0; --count) add_node();
        return std::move(scene_);
    }

private:
    // The standard distributions differ between libraries.
    std::uint32_t below(std::size_t limit) { return random_() % limit; }
    float between(float least, float most) {
        return least + (most - least) * static_cast<float>(below(1U << 24U)) * 0x1p-24F;
    }
    float magnitude(float least, float most) { return std::pow(10.0F, between(least, most)); }
    glm::vec3 noise() { return glm::vec3{between(-1, 1), between(-1, 1), between(-1, 1)}; }

    GeometryContent geometry(std::uint32_t position_count) {
        GeometryContent result{.material = id_at<MaterialId>(below(scene_.materials.size()))};
        VertexContent& vertices = result.vertices;
        // Two vertices at each position, as on a seam.
        for (std::uint32_t i = 0; i < 2 * position_count; ++i)
            vertices.position_indices.push_back(i / 2);
        for (glm::vec3& normal : vertices.add<glm::vec3>(channel::normal)) normal = noise();
        const float repeats = magnitude(-1, 2);
        const glm::vec2 first_tile = noise() * magnitude(-1, 2.5F);
        for (glm::vec2& uv : vertices.add<glm::vec2>(channel::uv(0))) {
            uv = first_tile + glm::vec2(noise()) * repeats;
        }
        for (std::uint32_t first = 0; first + 2 < position_count; first += 1 + below(2)) {
            for (std::uint32_t corner = 0; corner < 3; ++corner) {
                result.indices.push_back(2 * (first + corner) + below(2));
            }
        }
        return result;
    }

    MeshContent mesh() {
        MeshContent result;
        glm::vec3 size(magnitude(-3, 3));
        if (below(4) == 0) size[static_cast<int>(below(3))] = 0;
        const glm::vec3 center = noise() * (below(3) == 0 ? magnitude(0, 3) : 1) * size;
        const std::uint32_t count = 3 + below(12);
        for (std::uint32_t i = 0; i < count; ++i)
            result.positions.push_back(center + noise() * size);
        for (std::uint32_t i = below(3); i < 3; ++i) result.geometries.push_back(geometry(count));
        return result;
    }

    void add_node() {
        const std::size_t count = scene_.nodes.size();
        const auto parent =
            count > 0 && below(3) != 0 ? std::optional(id_at<NodeId>(below(count))) : std::nullopt;
        NodeContent& node = scene_[scene_.add_node("node" + std::to_string(count), parent)];
        if (count == 0 || below(4) != 0) node.mesh = id_at<MeshId>(below(scene_.meshes.size()));
        Transform& transform = node.transform;
        if (below(2) == 0) transform.translation = noise() * 10.0F;
        if (below(2) == 0) transform.rotation = glm::quat(noise() * 3.0F);
        if (below(3) == 0) transform.scale *= magnitude(-1, 1);
        if (below(3) == 0) transform.scale *= 1.0F + noise() * 0.6F;
        if (below(4) == 0) transform.scale[static_cast<int>(below(3))] *= -1;
        if (below(6) == 0) transform.shear = noise() * 0.5F;
    }

    std::mt19937 random_;
    SceneContent scene_;
};

}  // namespace

SceneContent random_scene(std::uint32_t seed) { return SceneMaker(seed).make(); }

}  // namespace galley::test
