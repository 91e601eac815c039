#include "importers/fbx/fbx_importer.hpp"

#include "importers/fbx/attachments.hpp"
#include "importers/fbx/clips.hpp"
#include "importers/fbx/coordinate_system.hpp"
#include "importers/fbx/meshes.hpp"

namespace galley::pipeline {

namespace {

/// Those that move a model. A character definition is a `Constraint` too, and moves nothing.
bool is_working_constraint(const fbx::Object& object) {
    constexpr std::array<std::string_view, 6> types{"Aim",
                                                    "Parent-Child",
                                                    "Position From Positions",
                                                    "Rotation From Rotations",
                                                    "Scale From Scales",
                                                    "Single Chain IK"};
    return object.is("Constraint") && object.properties.flag("Active", true) &&
           std::ranges::contains(types, object.record->text_of("Type"));
}

void warn_of_constraints(const fbx::ObjectGraph& graph, BuildContext& context) {
    const auto found = std::ranges::find_if(graph.objects(), is_working_constraint);
    if (found == graph.objects().end()) return;
    context.warn(found->identity(), "constraints are skipped; bake the animation when exporting");
}

}  // namespace

SceneContent FbxImporter::import(const SourceFile& file, const Settings& /*settings*/,
                                 BuildContext& context) {
    const fbx::Document document(file);
    if (document.is_legacy() && document.root().find("Takes") == nullptr) {
        context.warn({}, "the file has no `Takes`, so it may be truncated");
    }
    const fbx::ObjectGraph graph(document);
    const fbx::CoordinateSystem system = fbx::read_coordinate_system(graph);
    const fbx::Hierarchy hierarchy(graph, system.is_left_handed);

    SceneContent scene;
    for (const fbx::Node& node : hierarchy.nodes()) {
        NodeContent& content = scene[scene.add_node(node.model->name, node.parent)];
        content.transform = hierarchy.rest_transform(node);
        content.opaque_data =
            fbx::read_attachments(node, system.metres_per_unit, document.blender_version() != 0);
    }
    warn_of_constraints(graph, context);
    fbx::add_meshes(graph, hierarchy, scene, context);
    fbx::add_clips(graph, hierarchy, scene);
    transform_scene(scene, system.metres_per_unit, system.rotation);
    return scene;
}

}  // namespace galley::pipeline
