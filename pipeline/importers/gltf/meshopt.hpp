// EXT_meshopt_compression.
#pragma once

#include "importers/gltf/document.hpp"

namespace galley::pipeline::gltf {

/// The bytes of a buffer view, from its `extension` object and the bytes that this names.
Bytes decode_meshopt(const Document& document, const Json& extension, const ByteRange& encoded);

}  // namespace galley::pipeline::gltf
