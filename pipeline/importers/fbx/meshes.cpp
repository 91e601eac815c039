#include "importers/fbx/meshes.hpp"

#include "importers/fbx/coordinate_system.hpp"
#include "importers/fbx/material_library.hpp"
#include "importers/fbx/mesh_conversion.hpp"
#include "importers/fbx/mesh_source.hpp"
#include "importers/fbx/tasks.hpp"

#include <galley/pipeline/limits.hpp>

#include <fmt/core.h>
#include <glm/matrix.hpp>

#include <set>

namespace galley::pipeline::fbx {

namespace {

struct Instance {
    NodeId node{};
    SkinContent skin;
    /// The inverse bind matrix for vertices that follow the node itself.
    glm::mat4 own_inverse_bind{1};
};

/// A mesh to convert once, and the nodes that show it.
struct MeshJob {
    MeshRecipe recipe;
    std::vector<Instance> instances;
    ConvertedMesh converted;
};

bool blends_dual_quaternions(const Object& skin) {
    return std::ranges::any_of(skin.record->array_of<float>("BlendWeights"),
                               [](float share) { return share > 0; });
}

void warn_of_losses(const Node& node, BuildContext& context) {
    const auto warn = [&](std::string_view message) {
        context.warn(node.model->identity(), message);
    };
    if (node.attribute == nullptr) return;
    const std::string_view subtype = node.attribute->subtype;
    if (subtype == "Line" || subtype == "NurbsCurve") warn("a line or curve was skipped");
    if (subtype == "Nurb" || subtype == "NurbsSurface" || subtype == "TrimNurbsSurface" ||
        subtype == "Patch") {
        warn("a NURBS or patch surface was skipped; convert it to polygons");
    }
    if (!deformers_of(node, "VertexCacheDeformer").empty()) warn("a vertex cache was skipped");
    const std::vector<const Object*> skins = deformers_of(node, "Skin");
    if (skins.size() > 1) warn("only the first of the mesh's skins is used");
    const std::string_view method = skins.empty() ? "" : skins[0]->record->text_of("SkinningType");
    if (method == "DualQuaternion" || (method == "Blend" && blends_dual_quaternions(*skins[0])))
        warn("dual quaternion skinning becomes linear");
}

/// Blending joints that mirror would turn a mesh inside out, so the mirror moves into `transform`.
void move_mirror_into_mesh(Instance& instance, glm::dmat4& transform,
                           std::span<const glm::dmat4> absolute) {
    const auto mirrors = [&](const BoneContent& joint) {
        return glm::determinant(absolute[index_of(joint.node)] * glm::dmat4(joint.inverse_bind)) <
               0;
    };
    if (instance.skin.joints.empty() || !std::ranges::all_of(instance.skin.joints, mirrors)) return;
    instance.own_inverse_bind = glm::mat4(mirror_if(true));
    for (BoneContent& joint : instance.skin.joints) joint.inverse_bind *= instance.own_inverse_bind;
    transform = mirror_if(true) * transform;
}

std::vector<MeshJob> plan_meshes(const Document& document, const Hierarchy& hierarchy,
                                 std::span<const glm::dmat4> absolute) {
    using TransformBits = std::array<std::uint64_t, 16>;
    using Key = std::tuple<const Object*, TransformBits, std::vector<const Object*>,
                           std::vector<const Object*>>;
    std::map<Key, std::size_t> job_of;
    std::vector<MeshJob> jobs;
    for (std::size_t index = 0; index < hierarchy.nodes().size(); ++index) {
        const Node& node = hierarchy.nodes()[index];
        if (!node.holds("Mesh")) continue;
        std::vector<Cluster> clusters = clusters_of(node, hierarchy);
        Instance instance{.node = id_at<NodeId>(index)};
        instance.skin = read_skin(clusters, instance.node, hierarchy, absolute);
        glm::dmat4 transform = mirror_if(hierarchy.is_left_handed()) * node.geometric_transform();
        move_mirror_into_mesh(instance, transform, absolute);

        // Adding 0 makes -0 and 0 one key.
        Key key{node.attribute, std::bit_cast<TransformBits>(transform + 0.0),
                deformers_of(node, "Skin"), deformers_of(node, "BlendShape")};
        const auto [entry, is_new] = job_of.try_emplace(std::move(key), jobs.size());
        if (is_new) {
            jobs.push_back({.recipe = {.geometry = node.attribute,
                                       .transform = transform,
                                       .clusters = std::move(clusters),
                                       .blend_channels = read_blend_channels(node, document),
                                       .has_srgb_colors = document.blender_version() != 0}});
        }
        jobs[entry->second].instances.push_back(std::move(instance));
    }
    return jobs;
}

/// A geometry is copied for each way that it is moved, deformed or painted. This refuses too many
/// copies before any is made.
void check_copies(std::span<const MeshJob> jobs, const Hierarchy& hierarchy) {
    std::map<const Object*, std::uint64_t> copies;
    for (const MeshJob& job : jobs) {
        std::set<std::vector<const Object*>> paints;
        for (const Instance& instance : job.instances) {
            paints.insert(hierarchy[instance.node].model->sources_of("Material"));
        }
        copies[job.recipe.geometry] += paints.size();
    }
    std::uint64_t corners = 0;
    for (const auto& [geometry, count] : copies) {
        if (count == 1) continue;
        corners += count * geometry->record->array_of<std::int32_t>("PolygonVertexIndex").size();
    }
    if (corners / 3 > limits::triangles) {
        throw ContentError(fmt::format(
            "instances that differ in their materials or geometric transforms come to more than {} "
            "triangles",
            limits::triangles));
    }
}

class MeshPlacer {
public:
    MeshPlacer(const ObjectGraph& graph, const Hierarchy& hierarchy, SceneContent& scene,
               BuildContext& context)
        : hierarchy_(hierarchy),
          scene_(scene),
          context_(context),
          library_(graph, scene, context) {}

    void place(MeshJob& job) {
        ConvertedMesh& converted = job.converted;
        const Object& first_model = *hierarchy_[job.instances.front().node].model;
        const std::string& own_name = job.recipe.geometry->name;
        converted.content.name = own_name.empty() ? first_model.name : own_name;
        converted.content.identity = {.object = converted.content.name};
        if (converted.points_and_lines != 0) {
            context_.warn(
                converted.content.identity,
                fmt::format("{} points and lines were skipped", converted.points_and_lines));
        }
        if (converted.surfaces.empty()) return;

        std::map<std::vector<std::optional<MaterialId>>, MeshId> variants;
        for (Instance& instance : job.instances) {
            const auto materials =
                library_.materials_of(*hierarchy_[instance.node].model, first_model,
                                      converted.surfaces, converted.uv_set_names);
            auto variant = variants.find(materials);
            if (variant == variants.end()) {
                MeshContent content = variants.empty() ? std::move(converted.content)
                                                       : scene_[variants.begin()->second];
                variant = variants.emplace(materials, add(std::move(content), materials)).first;
            }
            scene_[instance.node].mesh = variant->second;
            if (converted.has_unbound_vertices) {
                instance.skin.joints.push_back({instance.node, instance.own_inverse_bind});
            }
            if (!instance.skin.joints.empty()) {
                scene_[instance.node].skin = scene_.add(std::move(instance.skin));
            }
        }
    }

private:
    MeshId add(MeshContent content, std::span<const std::optional<MaterialId>> materials) {
        for (std::size_t i = 0; i < materials.size(); ++i) {
            content.geometries[i].material = materials[i];
            triangles_ += content.geometries[i].indices.size() / 3;
        }
        if (triangles_ > limits::triangles) {
            throw ContentError(
                fmt::format("the model has more than {} triangles", limits::triangles));
        }
        return scene_.add(std::move(content));
    }

    const Hierarchy& hierarchy_;
    SceneContent& scene_;
    BuildContext& context_;
    MaterialLibrary library_;
    std::uint64_t triangles_ = 0;
};

}  // namespace

void add_meshes(const ObjectGraph& graph, const Hierarchy& hierarchy, SceneContent& scene,
                BuildContext& context) {
    for (const Node& node : hierarchy.nodes()) warn_of_losses(node, context);
    std::vector<MeshJob> jobs =
        plan_meshes(graph.document(), hierarchy, absolute_transforms(scene));
    check_copies(jobs, hierarchy);
    std::size_t size = 0;
    for (const MeshJob& job : jobs) size += stored_size(*job.recipe.geometry);
    run_tasks(jobs.size(), size >= bytes_worth_threads,
              [&](std::size_t i) { jobs[i].converted = convert_mesh(jobs[i].recipe); });

    MeshPlacer placer(graph, hierarchy, scene, context);
    for (MeshJob& job : jobs) placer.place(job);
}

}  // namespace galley::pipeline::fbx
