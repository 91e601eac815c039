#pragma once

#include "pipeline/fbx/fbx_writer.hpp"

#include <galley/pipeline/scene_content.hpp>

#include <string>
#include <vector>

namespace galley::test {

inline constexpr std::int64_t fbx_second = 46'186'158'000;

/// `name: *count { a: numbers }`.
std::string fbx_array(const std::string& name, const std::string& numbers);
/// An entry of a property list. `values` are as the file has them.
std::string fbx_property(const std::string& name, const std::string& values,
                         const std::string& flags = "A");
/// A `LayerElement<kind>` that holds `arrays`.
std::string fbx_layer(const std::string& kind, const std::string& mapping,
                      const std::string& reference, const std::string& arrays);

/// A version 7 file in the making. Unless `settings` change, it is Y-up and in metres.
struct FbxText {
    using Id = int;

    int version = 7400;
    std::string creator = "galley";
    std::string settings = fbx_property("UnitScaleFactor", "100.0");
    std::string definitions;
    std::string objects;
    std::string connections;
    Id last_id = 0;

    /// Adds an object, and connects it to `destination` or to a property of it.
    Id add(const std::string& kind, const std::string& name, const std::string& subtype,
           const std::string& properties, const std::string& records, Id destination,
           const std::string& property = "");
    void connect(Id source, Id destination, const std::string& property = "");

    Id add_model(const std::string& name, const std::string& properties = "", Id parent = 0);
    Id add_mesh(Id model, const std::string& vertices, const std::string& polygons,
                const std::string& layers = "");
    /// The corners (0, 0, 0), (1, 0, 0) and (0, 1, 0).
    Id add_triangle(Id model, const std::string& layers = "");

    [[nodiscard]] std::string text() const;
};

struct ImportedFbx : pipeline::SceneContent {
    std::vector<std::string> warnings;
};

/// Imports and validates.
ImportedFbx import_fbx(const std::string& bytes);
ImportedFbx import_fbx(const FbxText& file, FbxEncoding encoding = FbxEncoding::text);

/// Checks each coordinate.
void check_near(const glm::dvec3& actual, const glm::dvec3& expected, double slack = 1e-5);

}  // namespace galley::test
