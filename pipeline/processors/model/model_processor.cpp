#include <galley/pipeline/model_processor.hpp>

#include <galley/pipeline/mesh_helpers.hpp>
#include <galley/pipeline/triangulate.hpp>

#include "dom/for_each.hpp"
#include "processors/model/fixed_layout.hpp"
#include "processors/model/flatten.hpp"
#include "processors/model/model_assembly.hpp"
#include "processors/model/position_grid.hpp"
#include "processors/model/scene_cleanup.hpp"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace galley::pipeline {

namespace {

using Materials = std::span<const ModelMaterialContent>;

/// Exporters leave such values in UVs and colours that nothing reads, so they are no error.
bool zero_what_is_not_finite(VertexChannel& values) {
    if (values.type >= ChannelType::uint1 || values.name == channel::normal) return false;
    bool any = false;
    for (float& value :
         std::span(reinterpret_cast<float*>(values.data.data()), values.data.size() / 4)) {
        if (std::isfinite(value)) continue;
        value = 0;
        any = true;
    }
    return any && values.name != channel::tangent;
}

void prepare_surface(MeshContent& mesh, const ModelSettings& settings,
                     std::vector<std::string>& warnings) {
    if (mesh.identity.object.empty()) mesh.identity.object = mesh.name;
    if (settings.swap_winding) swap_winding_order(mesh);
    calculate_normals(mesh, settings.crease_angle);
    for (GeometryContent& geometry : mesh.geometries) {
        for (VertexChannel& values : geometry.vertices.channels) {
            if (zero_what_is_not_finite(values)) {
                warnings.push_back(
                    fmt::format("`{}` has values that are not finite; they become 0", values.name));
            }
        }
    }
}

void settle_tangents(const MeshContent& mesh, GeometryContent& geometry,
                     const ModelMaterialContent& material, const ModelSettings& settings) {
    const auto normal_map = material.material.textures.find(slot::normal);
    const bool has_normal_map = normal_map != material.material.textures.end();
    const bool is_needed = find_attribute(settings.vertex_layout, channel::tangent) != nullptr ||
                           std::ranges::contains(material.required_channels, channel::tangent);
    const bool is_wanted = settings.tangents == Tangents::always || has_normal_map ||
                           geometry.vertices.find(channel::tangent) != nullptr;
    if (is_needed || (is_wanted && settings.tangents != Tangents::never)) {
        calculate_tangents(mesh, geometry, has_normal_map ? normal_map->second.uv_set : 0);
    } else {
        geometry.vertices.remove(channel::tangent);
    }
    geometry.vertices.remove(channel::in_quad);
}

void optimize_mesh(MeshContent& mesh, Materials materials, const ModelSettings& settings) {
    merge_duplicate_positions(mesh);
    for_each_geometry(mesh, [&](std::size_t index) {
        GeometryContent& geometry = mesh.geometries[index];
        settle_tangents(mesh, geometry, materials[index_of(*geometry.material)], settings);
        merge_duplicate_vertices(geometry);
        optimize_for_cache(mesh, geometry);
    });
    remove_unused_positions(mesh);
}

/// Calls `step(index, warnings)` for each mesh, and then gives the warnings in the meshes' order.
template <class Step>
void for_each_mesh_with_warnings(SceneContent& scene, BuildContext& context, const Step& step) {
    std::vector<std::vector<std::string>> warnings(scene.meshes.size());
    for_each_mesh(scene, [&](std::size_t mesh) { step(mesh, warnings[mesh]); });
    for (std::size_t mesh = 0; mesh < warnings.size(); ++mesh) {
        for (const std::string& warning : warnings[mesh])
            context.warn(scene.meshes[mesh].identity, warning);
    }
}

bool is_uneven(const glm::dmat4& transform) {
    const double stretch = largest_stretch(transform);
    return stretch * stretch * stretch > 1.2 * std::abs(glm::determinant(glm::dmat3(transform)));
}

/// Whether a node or a joint scales each mesh unevenly, at rest.
std::vector<bool> distorted_meshes(const SceneContent& scene,
                                   std::span<const glm::dmat4> absolute) {
    std::vector<bool> by_skin(scene.skins.size());
    for (std::size_t i = 0; i < by_skin.size(); ++i) {
        by_skin[i] = std::ranges::any_of(scene.skins[i].joints, [&](const BoneContent& joint) {
            return is_uneven(absolute[index_of(joint.node)] * glm::dmat4(joint.inverse_bind));
        });
    }
    std::vector<bool> distorted(scene.meshes.size());
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const NodeContent& node = scene.nodes[i];
        if (node.mesh && (node.skin ? by_skin[index_of(*node.skin)] : is_uneven(absolute[i])))
            distorted[index_of(*node.mesh)] = true;
    }
    return distorted;
}

/// Rounds the meshes' values to those that will be stored, and says how each part stores them.
VertexPlans quantize_meshes(SceneContent& scene, std::span<const glm::dmat4> absolute,
                            std::span<const double> piece_extents, Materials materials,
                            const ModelSettings& settings, BuildContext& context) {
    const VertexLayout layout = settings.vertex_layout;
    std::vector<PositionTolerance> tolerances = position_tolerances(scene);
    for (std::size_t m = 0; m < piece_extents.size(); ++m) tolerances[m].piece = piece_extents[m];
    const bool on_grids = layout.empty() ? settings.quantize : has_grid_positions(layout);
    const std::vector<format::Grid> grids = on_grids
                                                ? snap_positions(scene, absolute, tolerances)
                                                : std::vector<format::Grid>(scene.meshes.size());
    const std::vector<bool> distorted = distorted_meshes(scene, absolute);

    VertexPlans plans(scene.meshes.size());
    for_each_mesh_with_warnings(
        scene, context, [&](std::size_t m, std::vector<std::string>& warnings) {
            MeshContent& mesh = scene.meshes[m];
            if (!layout.empty()) {
                plans[m] =
                    fit_to_layout(mesh, layout, grids[m], tolerances[m], materials, warnings);
                return;
            }
            for (const GeometryContent& geometry : mesh.geometries) {
                const PartTraits traits{materials[index_of(*geometry.material)], grids[m],
                                        distorted[m]};
                plans[m].push_back(plan_vertices(geometry, traits, settings.quantize));
            }
        });
    return plans;
}

void check_effect_inputs(const SceneContent& scene, const VertexPlans& plans, Materials materials) {
    for (std::size_t m = 0; m < plans.size(); ++m) {
        const MeshContent& mesh = scene.meshes[m];
        for (std::size_t g = 0; g < plans[m].size(); ++g) {
            const ModelMaterialContent& material =
                materials[index_of(*mesh.geometries[g].material)];
            for (const std::string& input : material.required_channels) {
                if (find_attribute(plans[m][g].attributes, input) != nullptr) continue;
                throw ContentError(
                    mesh.identity,
                    fmt::format(
                        "the effect `{}` needs the vertex input `{}`, which the mesh `{}` lacks",
                        material.effect_asset, input, mesh.name));
            }
        }
    }
}

glm::quat rotation_of(const std::array<float, 3>& degrees) {
    return glm::quat(glm::dquat(glm::radians(glm::dvec3(degrees[0], degrees[1], degrees[2]))));
}

}  // namespace

ModelContent ModelProcessor::process(SceneContent scene, const Settings& settings,
                                     BuildContext& context) {
    validate_scene(scene);
    if (scene.nodes.empty()) throw ContentError("the file holds no meshes, bones or clips");
    remove_unused_meshes(scene);
    prepare_animation(scene, settings.animation, context);
    transform_scene(scene, settings.scale, rotation_of(settings.rotation));
    for (NodeContent& node : scene.nodes) {
        node.transform.rotation = glm::quat(glm::normalize(glm::dquat(node.transform.rotation)));
    }

    ModelContent model;
    model.materials = take_materials(scene, context);
    for_each_mesh_with_warnings(scene, context,
                                [&](std::size_t mesh, std::vector<std::string>& warnings) {
                                    prepare_surface(scene.meshes[mesh], settings, warnings);
                                });
    for_each_mesh(scene, [&](std::size_t mesh) {
        optimize_mesh(scene.meshes[mesh], model.materials, settings);
    });
    std::vector<double> piece_extents;
    if (settings.flatten) piece_extents = flatten_scene(scene, settings.keep_nodes, context);

    const std::vector<glm::dmat4> absolute = absolute_transforms(scene);
    const VertexPlans plans =
        quantize_meshes(scene, absolute, piece_extents, model.materials, settings, context);
    check_effect_inputs(scene, plans, model.materials);
    model.animation = process_animation(scene, settings.animation, context);
    assemble_model(std::move(scene), plans, settings, model);
    model.bounds = model_bounds(model, absolute);
    return model;
}

}  // namespace galley::pipeline
