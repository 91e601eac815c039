#include "pipeline/fbx/fbx_text.hpp"

#include "importers/fbx/fbx_importer.hpp"
#include "support/catch.hpp"
#include "support/memory_context.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace galley::test {

std::string fbx_array(const std::string& name, const std::string& numbers) {
    return fmt::format("{}: *{} {{\n a: {}\n}}\n", name, std::ranges::count(numbers, ',') + 1,
                       numbers);
}

std::string fbx_property(const std::string& name, const std::string& values,
                         const std::string& flags) {
    return fmt::format("P: \"{}\", \"\", \"\", \"{}\", {}\n", name, flags, values);
}

std::string fbx_layer(const std::string& kind, const std::string& mapping,
                      const std::string& reference, const std::string& arrays) {
    return fmt::format(
        "LayerElement{}: 0 {{\nMappingInformationType: \"{}\"\nReferenceInformationType: "
        "\"{}\"\n{}}}\n",
        kind, mapping, reference, arrays);
}

FbxText::Id FbxText::add(const std::string& kind, const std::string& name,
                         const std::string& subtype, const std::string& properties,
                         const std::string& records, Id destination, const std::string& property) {
    objects += fmt::format("{0}: {1}, \"{0}::{2}\", \"{3}\" {{\nProperties70: {{\n{4}}}\n{5}}}\n",
                           kind, ++last_id, name, subtype, properties, records);
    connect(last_id, destination, property);
    return last_id;
}

void FbxText::connect(Id source, Id destination, const std::string& property) {
    connections += property.empty()
                       ? fmt::format("C: \"OO\",{},{}\n", source, destination)
                       : fmt::format("C: \"OP\",{},{}, \"{}\"\n", source, destination, property);
}

FbxText::Id FbxText::add_model(const std::string& name, const std::string& properties, Id parent) {
    return add("Model", name, "Mesh", properties, "", parent);
}

FbxText::Id FbxText::add_mesh(Id model, const std::string& vertices, const std::string& polygons,
                              const std::string& layers) {
    return add("Geometry", "", "Mesh", "",
               fbx_array("Vertices", vertices) + fbx_array("PolygonVertexIndex", polygons) + layers,
               model);
}

FbxText::Id FbxText::add_triangle(Id model, const std::string& layers) {
    return add_mesh(model, "0,0,0,1,0,0,0,1,0", "0,1,-3", layers);
}

std::string FbxText::text() const {
    return fmt::format(
        "; A comment: {{ \"\nFBXHeaderExtension: {{\nFBXVersion: {}\nCreator: \"{}\"\n}}\n"
        "GlobalSettings: {{\nProperties70: {{\n{}}}\n}}\nDefinitions: {{\n{}}}\n"
        "Objects: {{\n{}}}\nConnections: {{\n{}}}",
        version, creator, settings, definitions, objects, connections);
}

ImportedFbx import_fbx(const std::string& bytes) {
    MemoryContext context;
    ImportedFbx imported{context.import<pipeline::FbxImporter>("model.fbx", bytes)};
    imported.warnings = context.warnings;
    validate_scene(imported);
    return imported;
}

ImportedFbx import_fbx(const FbxText& file, FbxEncoding encoding) {
    return import_fbx(encode_fbx(file.text(), encoding));
}

void check_near(const glm::dvec3& actual, const glm::dvec3& expected, double slack) {
    INFO(fmt::format("({}, {}, {}) should be ({}, {}, {})", actual.x, actual.y, actual.z,
                     expected.x, expected.y, expected.z));
    for (int axis = 0; axis < 3; ++axis) CHECK_THAT(actual[axis], WithinAbs(expected[axis], slack));
}

}  // namespace galley::test
