#pragma once

#include <galley/pipeline/array.hpp>

#include "importers/gltf/json.hpp"

#include <optional>

namespace galley::pipeline::gltf {

/// The bytes of `uri` if it is a data URI.
std::optional<Bytes> decode_data_uri(const Json& uri);

}  // namespace galley::pipeline::gltf
