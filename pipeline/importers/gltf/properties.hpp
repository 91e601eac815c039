// What a glTF says that galley passes on as opaque data. docs/importers.md lists the keys.
#pragma once

#include <galley/pipeline/opaque_data.hpp>

#include "importers/gltf/json.hpp"

namespace galley::pipeline::gltf {

/// `json` is not missing.
OpaqueValue opaque_value(const Json& json);

/// Adds the `extras` of `owner`, under keys that `data` does not have yet.
void add_extras(OpaqueData& data, const Json& owner);
/// `extension` is a member of an `extensions` object. Returns the start of its fields' keys.
std::string add_extension(OpaqueData& data, const Json& extension);
void add_camera(OpaqueData& data, const Json& camera);
void add_light(OpaqueData& data, const Json& light);

}  // namespace galley::pipeline::gltf
