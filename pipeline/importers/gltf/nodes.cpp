#include "importers/gltf/nodes.hpp"

#include <galley/pipeline/limits.hpp>

#include "importers/gltf/accessor.hpp"
#include "importers/gltf/meshes.hpp"
#include "importers/gltf/properties.hpp"

#include <fmt/core.h>
#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/quaternion_geometric.hpp>

#include <unordered_map>

namespace galley::pipeline::gltf {

namespace {

constexpr std::string_view instancing_extension = "EXT_mesh_gpu_instancing";
constexpr std::string_view lights_extension = "KHR_lights_punctual";

glm::quat unit_rotation(const glm::vec4& xyzw) {
    return glm::quat(glm::normalize(glm::dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z)));
}

Transform read_transform(const Json& node) {
    const auto read = [&](std::string_view key, auto value) {
        node[key].read_numbers({reinterpret_cast<float*>(&value), sizeof value / 4});
        return value;
    };
    // Some exporters write an identity matrix beside the parts.
    if (const glm::mat4 matrix = read("matrix", glm::mat4(1)); matrix != glm::mat4(1)) {
        return Transform::from_matrix(glm::dmat4(matrix));
    }
    return {.translation = read("translation", glm::vec3(0)),
            .rotation = unit_rotation(read("rotation", glm::vec4(0, 0, 0, 1))),
            .scale = read("scale", glm::vec3(1))};
}

class HierarchyReader {
public:
    HierarchyReader(const Document& document, SceneContent& scene, BuildContext& context)
        : document_(document),
          scene_(scene),
          context_(context),
          nodes_(document.root()["nodes"].items()),
          meshes_(document.root()["meshes"].items()),
          skins_(document.root()["skins"].items()),
          cameras_(document.root()["cameras"].items()),
          lights_(document.root().extension(lights_extension)["lights"].items()),
          parents_(nodes_.size()) {}

    Hierarchy read() {
        if (nodes_.size() > limits::nodes) {
            throw ContentError(fmt::format("the file has more than {} nodes", limits::nodes));
        }
        account_for_copied_properties();
        result_.nodes.resize(nodes_.size());
        link_nodes();
        for (const std::size_t root : scene_roots()) add_tree(root, Shown::yes);
        if (nodes_.empty()) show_meshes_alone();
        for (const Json& skin : used_skins_) read_skin(skin);
        return std::move(result_);
    }

private:
    enum class Shown : bool { no, yes };

    /// Each node gets its own copy of its mesh's extras, and of its camera's and its light's
    /// values.
    void account_for_copied_properties() const {
        std::unordered_map<const Json*, std::size_t> sizes;
        const auto size_of = [&](const Json& index, const std::vector<Json>& list) -> std::size_t {
            if (index.type() != Json::Type::number || index.number() >= list.size()) return 0;
            const Json& item = index.in(list);
            const auto [entry, is_new] = sizes.try_emplace(&item);
            const Json copied = &list == &meshes_ ? item["extras"] : item;
            if (is_new && copied) entry->second = copied.minified().size();
            return entry->second;
        };
        std::uint64_t bytes = 0;
        for (const Json& node : nodes_) {
            bytes += size_of(node["mesh"], meshes_) + size_of(node["camera"], cameras_) +
                     size_of(node.extension(lights_extension)["light"], lights_);
        }
        document_.account_for(bytes);
    }

    void link_nodes() {
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            for (const Json& child : nodes_[node]["children"].items()) {
                auto& parent = parents_[child.index(nodes_.size())];
                if (parent) child.in(nodes_).fail("has two parents");
                parent = node;
            }
        }
        // Each walk towards the root stops at a node that a walk has passed.
        std::vector<std::size_t> walks(nodes_.size());
        for (std::size_t start = 0; start < nodes_.size(); ++start) {
            std::optional<std::size_t> node = start;
            for (; node && walks[*node] == 0; node = parents_[*node]) walks[*node] = start + 1;
            if (node && walks[*node] == start + 1) nodes_[*node].fail("is its own ancestor");
        }
    }

    [[nodiscard]] std::vector<std::size_t> scene_roots() const {
        std::vector<std::size_t> roots;
        const std::vector<Json> scenes = document_.root()["scenes"].items();
        if (scenes.empty()) {
            for (std::size_t node = 0; node < nodes_.size(); ++node) {
                if (!parents_[node]) roots.push_back(node);
            }
            return roots;
        }
        const Json chosen = document_.root()["scene"];
        const std::vector<Json> listed = (chosen ? chosen.in(scenes) : scenes[0])["nodes"].items();
        // Some exporters list children too, which must keep their parents.
        for (const bool is_child : {false, true}) {
            for (const Json& node : listed) {
                if (node.in(parents_).has_value() == is_child) roots.push_back(node.whole());
            }
        }
        return roots;
    }

    void add_tree(std::size_t root, Shown shown) {
        std::vector<std::pair<std::size_t, std::optional<NodeId>>> pending{{root, std::nullopt}};
        while (!pending.empty()) {
            const auto [index, parent] = pending.back();
            pending.pop_back();
            PlacedNode& placed = result_.nodes[index];
            if (placed.id) continue;
            const Json& json = nodes_[index];
            placed.id = scene_.add_node(std::string(json["name"].text("")), parent);
            describe(scene_[*placed.id], json);
            if (shown == Shown::yes && json["mesh"]) show_mesh(json, placed);
            const std::vector<Json> children = json["children"].items();
            for (std::size_t i = children.size(); i-- > 0;) {
                pending.emplace_back(children[i].whole(), placed.id);
            }
        }
    }

    void describe(NodeContent& node, const Json& json) const {
        node.transform = read_transform(json);
        if (json["camera"]) add_camera(node.opaque_data, json["camera"].in(cameras_));
        for (const Json& extension : json["extensions"].members()) {
            if (extension.key() == lights_extension) {
                add_light(node.opaque_data, extension["light"].in(lights_));
            } else if (extension.key() != instancing_extension) {
                add_extension(node.opaque_data, extension);
            }
        }
        add_extras(node.opaque_data, json);
        if (json["mesh"]) add_extras(node.opaque_data, json["mesh"].in(meshes_));
        node.opaque_data.erase("targetNames");
    }

    std::optional<MeshId> use_mesh(std::size_t index) {
        const auto [entry, is_new] = mesh_ids_.try_emplace(index);
        if (is_new && has_surface(meshes_[index], context_)) {
            entry->second = id_at<MeshId>(result_.meshes.size());
            result_.meshes.push_back(meshes_[index]);
        }
        return entry->second;
    }

    std::optional<SkinId> use_skin(const Json& index) {
        if (!index) return std::nullopt;
        const auto [entry, is_new] =
            skin_ids_.try_emplace(index.index(skins_.size()), id_at<SkinId>(used_skins_.size()));
        if (is_new) used_skins_.push_back(index.in(skins_));
        return entry->second;
    }

    void show_mesh(const Json& json, PlacedNode& placed) {
        const std::optional<MeshId> mesh = use_mesh(json["mesh"].index(meshes_.size()));
        if (!mesh) return;
        const std::optional<SkinId> skin = use_skin(json["skin"]);
        std::vector<float> weights(json["weights"].items().size());
        json["weights"].read_numbers(weights);

        const Json instances = json.extension(instancing_extension)["attributes"];
        placed.instances =
            instances ? add_instances(instances, *placed.id) : std::vector{*placed.id};
        document_.account_for(placed.instances.size() * weights.size() * sizeof(float));
        for (const NodeId id : placed.instances) {
            scene_[id].mesh = mesh;
            scene_[id].skin = skin;
            scene_[id].morph_weights = weights;
        }
    }

    std::vector<NodeId> add_instances(const Json& attributes, NodeId parent) {
        const std::vector<Json> members = attributes.members();
        if (members.empty()) attributes.fail("is empty");
        const std::size_t count = Accessor(document_, members[0]).count();
        if (scene_.nodes.size() + count > limits::nodes) {
            attributes.fail(fmt::format("has instances past the limit of {} nodes", limits::nodes));
        }
        document_.account_for(count * sizeof(NodeContent));
        const auto read = [&]<class Item>(std::string_view name, Item fallback) {
            if (!attributes[name]) return Array<Item>(count, fallback);
            const Accessor accessor(document_, attributes[name]);
            accessor.expect_count(count);
            return accessor.read_all<Item>();
        };
        const auto translations = read("TRANSLATION", glm::vec3(0));
        const auto rotations = read("ROTATION", glm::vec4(0, 0, 0, 1));
        const auto scales = read("SCALE", glm::vec3(1));
        std::vector<NodeId> ids(count);
        for (std::size_t i = 0; i < count; ++i) {
            ids[i] = scene_.add_node("", parent);
            scene_[ids[i]].transform = {translations[i], unit_rotation(rotations[i]), scales[i]};
        }
        return ids;
    }

    /// A library of meshes has no nodes.
    void show_meshes_alone() {
        for (std::size_t index = 0; index < meshes_.size(); ++index) {
            const NodeId id = scene_.add_node(std::string(meshes_[index]["name"].text("")));
            scene_[id].mesh = use_mesh(index);
        }
    }

    /// A joint outside the scene brings its whole skeleton in.
    NodeId joint_node(std::size_t index) {
        if (!result_.nodes[index].id) {
            std::size_t root = index;
            while (parents_[root] && !result_.nodes[*parents_[root]].id) root = *parents_[root];
            add_tree(root, Shown::no);
        }
        return *result_.nodes[index].id;
    }

    void read_skin(const Json& json) {
        const std::vector<Json> joints = json["joints"].items();
        Array<glm::mat4> inverse_binds(joints.size(), glm::mat4(1));
        if (const Json matrices = json["inverseBindMatrices"]) {
            const Accessor accessor(document_, matrices);
            if (accessor.count() < joints.size()) accessor.expect_count(joints.size());
            inverse_binds = accessor.read_all<glm::mat4>();
        }
        SkinContent skin;
        skin.joints.reserve(joints.size());
        for (std::size_t i = 0; i < joints.size(); ++i) {
            skin.joints.push_back({joint_node(joints[i].index(nodes_.size())), inverse_binds[i]});
        }
        scene_.add(std::move(skin));
    }

    const Document& document_;
    SceneContent& scene_;
    BuildContext& context_;
    std::vector<Json> nodes_;
    std::vector<Json> meshes_;
    std::vector<Json> skins_;
    std::vector<Json> cameras_;
    std::vector<Json> lights_;
    std::vector<std::optional<std::size_t>> parents_;
    std::map<std::size_t, std::optional<MeshId>> mesh_ids_;
    std::map<std::size_t, SkinId> skin_ids_;
    std::vector<Json> used_skins_;
    Hierarchy result_;
};

}  // namespace

Hierarchy read_hierarchy(const Document& document, SceneContent& scene, BuildContext& context) {
    return HierarchyReader(document, scene, context).read();
}

}  // namespace galley::pipeline::gltf
