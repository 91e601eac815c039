#include "pipeline/animation/scenes.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace galley::test {

using namespace pipeline;

namespace {

/// Each three positions make a triangle.
MeshContent mesh_of(Array<glm::vec3> positions) {
    MeshContent mesh{.name = "Shape", .positions = std::move(positions)};
    GeometryContent& geometry = mesh.geometries.emplace_back();
    geometry.indices.resize(mesh.positions.size());
    std::iota(geometry.indices.begin(), geometry.indices.end(), 0);
    geometry.vertices.position_indices = geometry.indices;
    return mesh;
}

class CharacterMaker {
public:
    explicit CharacterMaker(std::uint32_t seed)
        : random_(seed), unit_(std::pow(10.0F, between(-2, 2))) {}

    SceneContent make() {
        const std::uint32_t bones = 2 + below(14);
        for (std::uint32_t i = 0; i < bones; ++i) add_bone(i);
        add_skinned_mesh();
        scene_.nodes[below(bones)].mesh = scene_.add(mesh_of({point(), point(), point()}));
        for (int i = 0; i < 2; ++i) add_clip(bones);
        return std::move(scene_);
    }

private:
    std::uint32_t below(std::uint32_t limit) { return random_() % limit; }
    float between(float least, float most) {
        return least + (most - least) * static_cast<float>(below(1U << 24U)) * 0x1p-24F;
    }
    glm::vec4 noise() { return {between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1)}; }
    glm::vec3 point() { return glm::vec3(noise()) * unit_; }

    void add_bone(std::uint32_t index) {
        std::optional<NodeId> parent;
        if (index > 0) parent = id_at<NodeId>(below(3) == 0 ? below(index) : index - 1);
        Transform& rest = scene_[scene_.add_node("bone" + std::to_string(index), parent)].transform;
        const glm::vec4 q = glm::normalize(noise());
        rest = {.translation = point(), .rotation = {q.w, q.x, q.y, q.z}};
        if (below(4) == 0) rest.scale += glm::vec3(noise()) * 0.4F;
        if (below(8) == 0) rest.scale.x *= -1;
        if (below(8) == 0) rest.shear = noise() * 0.3F;
    }

    void add_skinned_mesh() {
        const std::vector<glm::dmat4> absolute = absolute_transforms(scene_);
        const auto joint_count = static_cast<std::uint32_t>(absolute.size());
        SkinContent skin;
        Array<glm::vec3> positions;
        for (std::uint32_t i = 0; i < joint_count; ++i) {
            skin.joints.push_back({id_at<NodeId>(i), glm::mat4(glm::inverse(absolute[i]))});
            for (int corner = 0; corner < 3; ++corner) {
                positions.push_back(glm::vec3(absolute[i][3]) + point());
            }
        }
        MeshContent mesh = mesh_of(std::move(positions));
        VertexContent& vertices = mesh.geometries[0].vertices;
        for (std::size_t set = 0; set < 2; ++set) {
            const auto joints = vertices.add<glm::uvec4>(channel::joints(set));
            const auto weights = vertices.add<glm::vec4>(channel::weights(set));
            for (std::uint32_t i = 0; i < joints.size(); ++i) {
                joints[i] = {i / 3, below(joint_count), below(joint_count), below(joint_count)};
                weights[i] = i % 3 == 0 ? glm::abs(noise()) : glm::vec4(1, 0, 0, 0);
            }
        }
        std::ranges::copy(vertices.position_indices,
                          vertices.add<std::uint32_t>(channel::morph_row).begin());
        for (const char* name : {"smile", "frown"}) {
            MorphTargetContent& target =
                mesh.morph_targets.emplace_back(MorphTargetContent{name, between(0, 1)});
            for (std::uint32_t row = below(3); row < vertices.size(); row += 1 + below(3)) {
                target.rows.push_back(row);
                target.position_deltas.push_back(point());
            }
        }
        NodeContent& node = scene_[scene_.add_node("skin")];
        node.mesh = scene_.add(std::move(mesh));
        node.skin = scene_.add(std::move(skin));
    }

    void add_clip(std::uint32_t bones) {
        scene_.animations.push_back({"clip" + std::to_string(scene_.animations.size())});
        for (std::uint32_t bone = below(2) * below(bones); bone < bones; ++bone) {
            const Transform rest = scene_.nodes[bone].transform;
            const glm::quat& q = rest.rotation;
            if (below(2) == 0)
                add_keys(bone, AnimatedProperty::translation, 3, {rest.translation, 0}, unit_);
            if (below(5) != 0)
                add_keys(bone, AnimatedProperty::rotation, 4, {q.x, q.y, q.z, q.w}, 1.5F);
            if (below(4) == 0) add_keys(bone, AnimatedProperty::scale, 3, {rest.scale, 0}, 0.3F);
            if (below(9) == 0) add_keys(bone, AnimatedProperty::shear, 3, {rest.shear, 0}, 0.2F);
        }
        for (std::uint32_t target = below(3); target < 2; ++target) {
            add_keys(bones, AnimatedProperty::morph_weight, 1, glm::vec4(0.5F), 1).morph_target =
                target;
        }
    }

    /// A wave about `center`, of any size up to `swing`, keyed frame by frame or here and there.
    AnimationChannel& add_keys(std::uint32_t node, AnimatedProperty property, int width,
                               const glm::vec4& center, float swing) {
        const auto interpolation = static_cast<Interpolation>(below(2) == 0 ? 1 : below(3));
        const glm::vec4 size =
            noise() * swing * (below(2) == 0 ? 1 : std::pow(10.0F, between(-5, 0)));
        const glm::vec4 speed = noise() * 4.0F;
        const glm::vec4 phase = noise() * 3.0F;
        const bool is_baked = below(2) == 0;
        const auto wave = [&](float time) {
            const glm::vec4 value = center + size * glm::sin(speed * time + phase);
            return width == 4 ? glm::normalize(value) : value;
        };
        std::vector<float> times;
        std::vector<float> values;
        const auto append = [&](const glm::vec4& value) {
            for (int i = 0; i < width; ++i) values.push_back(value[i]);
        };
        float lead = 0;
        for (float time = is_baked ? 0 : between(0, 0.5F); time < 2;) {
            times.push_back(time);
            const glm::vec4 slope = (wave(time + lead + 0.01F) - wave(time + lead - 0.01F)) * 50.0F;
            const bool is_cubic = interpolation == Interpolation::cubic;
            if (is_cubic) append(slope);
            append(wave(time + lead) * (width == 4 && !is_cubic && below(5) == 0 ? -1.0F : 1.0F));
            if (is_cubic) append(is_baked ? slope : slope * between(0, 1));
            if (below(40) == 0) {
                lead += 0.3F;
            } else {
                time += is_baked ? 1.0F / 30 : between(0.01F, 0.8F);
            }
        }
        return animate(scene_, node, property, std::move(times), std::move(values), interpolation);
    }

    std::mt19937 random_;
    float unit_;
    SceneContent scene_;
};

}  // namespace

MeshContent triangle_mesh() { return mesh_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}); }

SceneContent triangle_scene() {
    SceneContent scene;
    const MeshId mesh = scene.add(triangle_mesh());
    scene[scene.add_node("Body")].mesh = mesh;
    return scene;
}

AnimationChannel& animate(SceneContent& scene, std::size_t node, AnimatedProperty property,
                          std::vector<float> times, std::vector<float> values,
                          Interpolation interpolation) {
    if (scene.animations.empty()) scene.animations.push_back({"take"});
    AnimationContent& clip = scene.animations.back();
    clip.duration = std::max(clip.duration, times.back());
    return clip.channels.emplace_back(AnimationChannel{
        id_at<NodeId>(node), property, 0, interpolation, std::move(times), std::move(values)});
}

SceneContent skinned_triangle(const std::vector<float>& weights) {
    SceneContent scene = triangle_scene();
    SkinContent skin;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        skin.joints.push_back({scene.add_node("joint" + std::to_string(i))});
        scene.nodes.back().transform.translation.x = static_cast<float>(i);
    }
    scene.nodes[0].skin = scene.add(std::move(skin));
    VertexContent& vertices = scene.meshes[0].geometries[0].vertices;
    for (std::uint32_t first = 0; first < weights.size(); first += 4) {
        glm::uvec4 joints(0);
        glm::vec4 shares(0);
        for (int i = 0; i < 4 && first + i < weights.size(); ++i) {
            joints[i] = first + i;
            shares[i] = weights[first + i];
        }
        std::ranges::fill(vertices.add<glm::uvec4>(channel::joints(first / 4)), joints);
        std::ranges::fill(vertices.add<glm::vec4>(channel::weights(first / 4)), shares);
    }
    return scene;
}

SceneContent random_character(std::uint32_t seed) { return CharacterMaker(seed).make(); }

}  // namespace galley::test
