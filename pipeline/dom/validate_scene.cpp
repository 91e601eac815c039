#include <galley/pipeline/limits.hpp>
#include <galley/pipeline/parallel.hpp>
#include <galley/pipeline/scene_content.hpp>

#include "dom/for_each.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

namespace galley::pipeline {

namespace {

/// With no branch, and in blocks of a fixed size, so that it vectorises.
template <class T, class Test>
bool any_bad(std::span<const T> items, const Test& is_bad) {
    constexpr std::size_t block = 32;
    unsigned any = 0;
    for (; items.size() >= block; items = items.subspan(block)) {
        for (std::size_t i = 0; i < block; ++i) any |= static_cast<unsigned>(is_bad(items[i]));
    }
    return any != 0 || std::ranges::any_of(items, is_bad);
}

/// The first item for which `is_bad` holds.
template <class T, class Test>
std::optional<std::size_t> first_bad(std::span<const T> items, const Test& is_bad) {
    constexpr std::size_t grain = 1U << 18U;
    std::atomic<bool> found = items.size() <= grain && any_bad(items, is_bad);
    if (items.size() > grain) {
        parallel_ranges(items.size(), grain, [&](std::size_t begin, std::size_t end) {
            if (any_bad(items.subspan(begin, end - begin), is_bad)) found = true;
        });
    }
    if (!found) return std::nullopt;
    return std::ranges::find_if(items, is_bad) - items.begin();
}

std::optional<std::size_t> first_past(std::span<const std::uint32_t> indices, std::size_t count) {
    const auto limit = static_cast<std::uint32_t>(count);
    return first_bad(indices, [limit](std::uint32_t index) { return index >= limit; });
}

/// `Item` is made of floats alone.
template <class Item>
std::optional<std::size_t> first_not_finite(std::span<const Item> items) {
    constexpr std::size_t item_size = sizeof(Item);
    constexpr std::size_t width = item_size / sizeof(float);
    const std::span floats(reinterpret_cast<const float*>(items.data()), items.size() * width);
    const auto found = first_bad(floats, [](float value) {
        return (std::bit_cast<std::uint32_t>(value) & 0x7f800000U) == 0x7f800000U;
    });
    return found ? std::optional(*found / width) : std::nullopt;
}

template <class Item>
bool is_finite(const Item& item) {
    return !first_not_finite(std::span(&item, 1));
}

std::optional<ChannelType> stock_type(std::string_view name) {
    if (name == channel::normal) return ChannelType::float3;
    if (name == channel::smoothing_group || name == channel::morph_row) return ChannelType::uint1;
    if (channel::is_set_of(name, "uv")) return ChannelType::float2;
    if (channel::is_set_of(name, "joints")) return ChannelType::uint4;
    if (name == channel::tangent || channel::is_set_of(name, "color") ||
        channel::is_set_of(name, "weights")) {
        return ChannelType::float4;
    }
    return std::nullopt;
}

class MeshCheck {
public:
    MeshCheck(const SceneContent& scene, const MeshContent& mesh) : scene_(scene), mesh_(mesh) {}

    void run() const {
        if (mesh_.positions.size() > limits::vertices) fail("there are too many positions");
        if (const auto at = first_not_finite<glm::vec3>(mesh_.positions)) {
            fail(fmt::format("position {} is not a finite number", *at));
        }
        for (const GeometryContent& geometry : mesh_.geometries) check(geometry);
        for (const MorphTargetContent& target : mesh_.morph_targets) check(target);
    }

private:
    [[noreturn]] void fail(const std::string& cause) const {
        ContentIdentity identity = mesh_.identity;
        if (identity.object.empty()) identity.object = mesh_.name;
        throw ContentError(identity, cause);
    }

    void check(const GeometryContent& geometry) const {
        const VertexContent& vertices = geometry.vertices;
        if (vertices.size() > limits::vertices) {
            fail(fmt::format("there are more than {} vertices", limits::vertices));
        }
        if (geometry.material && index_of(*geometry.material) >= scene_.materials.size()) {
            fail("a geometry's material is not in the scene");
        }
        if (geometry.indices.size() % 3 != 0) fail("the indices make no whole number of triangles");
        if (const auto at = first_past(geometry.indices, vertices.size())) {
            fail(fmt::format("index {} is out of range for {} vertices", geometry.indices[*at],
                             vertices.size()));
        }
        if (const auto at = first_past(vertices.position_indices, mesh_.positions.size())) {
            fail(fmt::format("position index {} is out of range for {} positions",
                             vertices.position_indices[*at], mesh_.positions.size()));
        }
        if (geometry.smoothing == Smoothing::by_group &&
            vertices.find(channel::smoothing_group) == nullptr && !geometry.indices.empty()) {
            fail("a geometry is smoothed by group but has no groups");
        }
        for (const VertexChannel& values : vertices.channels) {
            if (values.name == "position" || vertices.find(values.name) != &values) {
                fail(fmt::format("the vertices have `{}` twice", values.name));
            }
            if (values.data.size() != vertices.size() * values.stride()) {
                fail(
                    fmt::format("the channel `{}` has not one value for each vertex", values.name));
            }
            if (const auto type = stock_type(values.name)) values.expect_type(*type);
        }
    }

    void check(const MorphTargetContent& target) const {
        const std::size_t rows = target.rows.size();
        if (target.position_deltas.size() != rows ||
            (!target.normal_deltas.empty() && target.normal_deltas.size() != rows) ||
            !std::ranges::is_sorted(target.rows)) {
            fail(fmt::format("the morph target `{}` has not one offset for each row, in order",
                             target.name));
        }
        if (first_not_finite<glm::vec3>(target.position_deltas) ||
            first_not_finite<glm::vec3>(target.normal_deltas) ||
            !is_finite(target.default_weight)) {
            fail(fmt::format("the morph target `{}` has a value that is not finite", target.name));
        }
    }

    const SceneContent& scene_;
    const MeshContent& mesh_;
};

void check_node(const SceneContent& scene, std::size_t index) {
    const NodeContent& node = scene.nodes[index];
    const auto fail = [&](const std::string& cause) {
        throw ContentError({.object = node.name}, cause);
    };
    if (node.parent && index_of(*node.parent) >= index) fail("the node comes before its parent");
    if (node.mesh && index_of(*node.mesh) >= scene.meshes.size())
        fail("its mesh is not in the scene");
    if (node.skin && index_of(*node.skin) >= scene.skins.size())
        fail("its skin is not in the scene");
    if (!is_finite(node.transform)) fail("the node's transform is not finite");
    if (first_not_finite<float>(node.morph_weights)) fail("a morph weight is not finite");
}

void check_skin(const SceneContent& scene, const SkinContent& skin) {
    for (const BoneContent& joint : skin.joints) {
        if (index_of(joint.node) >= scene.nodes.size()) {
            throw ContentError("a skin's joint is not in the scene");
        }
        if (!is_finite(joint.inverse_bind)) {
            throw ContentError({.object = scene[joint.node].name},
                               "the joint's inverse bind matrix is not finite");
        }
    }
}

std::size_t floats_per_key(const AnimationChannel& keys) {
    const std::size_t width = keys.property == AnimatedProperty::morph_weight ? 1
                              : keys.property == AnimatedProperty::rotation   ? 4
                                                                              : 3;
    return keys.interpolation == Interpolation::cubic ? 3 * width : width;
}

void check_clip(const SceneContent& scene, const AnimationContent& clip) {
    const auto fail = [&](const std::string& cause) {
        throw ContentError({.object = clip.name}, cause);
    };
    if (!is_finite(clip.duration) || clip.duration < 0) fail("the clip has no valid length");
    const auto key_count = [&](std::size_t i) { return clip.channels[i].times.size(); };
    for_each_batched(clip.channels.size(), key_count, [&](std::size_t i) {
        const AnimationChannel& keys = clip.channels[i];
        if (index_of(keys.node) >= scene.nodes.size()) fail("an animated node is not in the scene");
        const std::string& node = scene[keys.node].name;
        if (keys.values.size() != keys.times.size() * floats_per_key(keys)) {
            fail(fmt::format("the keys of `{}` have not one value for each time", node));
        }
        if (first_not_finite<float>(keys.times) || first_not_finite<float>(keys.values)) {
            fail(fmt::format("a key of `{}` is not a finite number", node));
        }
        if (!std::ranges::is_sorted(keys.times)) {
            fail(fmt::format("the keys of `{}` go back in time", node));
        }
    });
}

}  // namespace

void validate_scene(const SceneContent& scene) {
    std::uint64_t corners = 0;
    for (const MeshContent& mesh : scene.meshes) {
        for (const GeometryContent& geometry : mesh.geometries) corners += geometry.indices.size();
    }
    if (corners / 3 > limits::triangles) {
        throw ContentError(fmt::format("the model has more than {} triangles", limits::triangles));
    }
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) check_node(scene, node);
    for_each_mesh(scene, [&](std::size_t mesh) { MeshCheck(scene, scene.meshes[mesh]).run(); });
    for (const SkinContent& skin : scene.skins) check_skin(scene, skin);
    for (const AnimationContent& clip : scene.animations) check_clip(scene, clip);
}

}  // namespace galley::pipeline
