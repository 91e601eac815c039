#include "importers/gltf/data_uri.hpp"

#include <galley/pipeline/text.hpp>

#include "importers/base64.hpp"

namespace galley::pipeline::gltf {

std::optional<Bytes> decode_data_uri(const Json& uri) {
    const std::string_view text = uri.text();
    if (ascii_lower(text.substr(0, 5)) != "data:") return std::nullopt;
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos ||
        !ascii_lower(text.substr(0, comma)).ends_with(";base64")) {
        uri.fail("holds data that is not in base64");
    }
    std::optional<Bytes> bytes = decode_base64(text.substr(comma + 1));
    if (!bytes) uri.fail("holds damaged base64");
    return bytes;
}

}  // namespace galley::pipeline::gltf
