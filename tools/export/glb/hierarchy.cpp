#include "export/glb/hierarchy.hpp"

#include "export/glb/opaque_data.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <numbers>

namespace galley::exporting::glb {
namespace {

using format::no_index;

void set_placement(Json& node, const format::Vector3& translation,
                   const format::Quaternion& rotation) {
    if (translation != format::Transform().translation) node["translation"] = numbers(translation);
    if (rotation != format::Transform().rotation) node["rotation"] = numbers(as_unit(rotation));
}

/// For each bone, which components of its shear are ever other than zero.
std::vector<std::bitset<3>> find_shears(const Model& model) {
    std::vector<std::bitset<3>> shears(model.bones().size());
    const auto note = [&shears](std::size_t bone, std::span<const float> values) {
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (values[i] != 0) shears[bone].set(i % 3);
        }
    };
    for (std::size_t bone = 0; bone < shears.size(); ++bone) {
        note(bone, model.bones()[bone].transform.shear);
    }
    for (const AnimationClip& clip : model.animation().clips()) {
        for (const Track& track : clip.tracks) {
            if (track.property == format::TrackProperty::shear) note(track.target, track.values());
        }
    }
    return shears;
}

/// Puts the nodes for the bone's shear above its own.
BoneNodes add_shear_nodes(Document& document, std::size_t bone, const format::Transform& transform,
                          std::bitset<3> components) {
    BoneNodes nodes{.first = bone};
    if (components.none()) return nodes;
    const auto add_parent = [&](Json node) {
        node["children"] = {nodes.first};
        nodes.first = document.add("nodes", std::move(node));
    };
    // A whole shear is its xy, then its xz, then its yz.
    for (std::size_t component = 0; component < 3; ++component) {
        if (!components[component]) continue;
        const auto factors = ShearFactors::of(component, transform.shear[component]);
        add_parent({{"rotation", numbers(factors.inner_rotation)}});
        add_parent({{"rotation", numbers(factors.outer_rotation)},
                    {"scale", numbers(factors.outer_scale)}});
        nodes.shears[component] = nodes.first;
    }
    add_parent(Json::object());
    return nodes;
}

/// glTF wants the joints of a skin under one root.
bool has_skin_across_roots(const Model& model) {
    std::vector<std::size_t> roots(model.bones().size());
    for (std::size_t bone = 0; bone < roots.size(); ++bone) {
        const std::uint32_t parent = model.bones()[bone].parent;
        roots[bone] = parent == no_index ? bone : roots[parent];
    }
    return std::ranges::any_of(model.animation().skins(), [&](const format::Skin& skin) {
        return std::ranges::any_of(skin.joints, [&](const format::Joint& joint) {
            return roots[joint.bone] != roots[skin.joints.front().bone];
        });
    });
}

}  // namespace

format::Quaternion as_unit(format::Quaternion rotation) {
    const auto [x, y, z, w] = rotation;
    const double length = std::hypot(std::hypot<double>(x, y), std::hypot<double>(z, w));
    if (!std::isnormal(length)) return format::Transform().rotation;
    for (float& component : rotation) component = static_cast<float>(component / length);
    return rotation;
}

ShearFactors ShearFactors::of(std::size_t component, float amount) {
    // The singular value decomposition of (1 k; 0 1), in the plane of two axes.
    const std::size_t moved = component == 2 ? 1 : 0;
    const std::size_t along = component == 0 ? 1 : 2;
    const double stretch = std::exp(std::asinh(amount / 2.0));
    const double angle = std::atan2(1, stretch);
    const auto turn = [&](double radians) {
        format::Quaternion rotation{0, 0, 0, static_cast<float>(std::cos(radians / 2))};
        rotation[3 - moved - along] =
            static_cast<float>(std::sin(radians / 2) * (along == moved + 1 ? 1 : -1));
        return rotation;
    };
    ShearFactors factors{turn(angle), {1, 1, 1}, turn(angle - std::numbers::pi / 2)};
    factors.outer_scale[moved] = static_cast<float>(stretch);
    factors.outer_scale[along] = static_cast<float>(1 / stretch);
    return factors;
}

std::vector<BoneNodes> add_hierarchy(Document& document, const Model& model) {
    for (const ModelBone& bone : model.bones()) {
        Json node = Json::object();
        if (!bone.name.empty()) node["name"] = bone.name;
        if (bone.transform.scale != format::Transform().scale) {
            node["scale"] = numbers(bone.transform.scale);
        }
        add_node_data(document, node, bone.opaque_data);
        document.add("nodes", std::move(node));
    }

    const auto shears = find_shears(model);
    std::vector<BoneNodes> nodes(shears.size());
    Json roots;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const ModelBone& bone = model.bones()[index];
        nodes[index] = add_shear_nodes(document, index, bone.transform, shears[index]);
        set_placement(document.at("nodes", nodes[index].first), bone.transform.translation,
                      bone.transform.rotation);
        (bone.parent == no_index ? roots : document.at("nodes", bone.parent)["children"])
            .push_back(nodes[index].first);
    }
    if (has_skin_across_roots(model)) roots = {document.add("nodes", {{"children", roots}})};

    const std::size_t scene =
        document.add("scenes", roots.is_null() ? Json::object() : Json{{"nodes", roots}});
    document.root()["scene"] = scene;
    return nodes;
}

void add_skins(Document& document, const Model& model) {
    for (const format::Skin& skin : model.animation().skins()) {
        std::vector<std::size_t> joints;
        std::vector<float> matrices;
        std::set<std::size_t> taken;
        joints.reserve(skin.joints.size());
        for (const format::Joint& joint : skin.joints) {
            // A node is in a glTF skin once, so a child stands in for its second time.
            std::size_t node = joint.bone;
            if (!taken.insert(node).second) {
                node = document.add("nodes", Json::object());
                document.at("nodes", joint.bone)["children"].push_back(node);
            }
            joints.push_back(node);
            for (std::size_t column = 0; column < 4; ++column) {
                const float* rows = &joint.inverse_bind[3 * column];
                matrices.insert(matrices.end(),
                                {rows[0], rows[1], rows[2], column == 3 ? 1.0F : 0});
            }
        }
        const std::size_t accessor = document.add_floats(matrices, 16);
        document.add("skins", {{"joints", joints}, {"inverseBindMatrices", accessor}});
    }
}

}  // namespace galley::exporting::glb
