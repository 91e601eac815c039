#include "importers/gltf/meshopt.hpp"

#include <meshoptimizer.h>

namespace galley::pipeline::gltf {

namespace {

void apply_filter(const Json& extension, Bytes& bytes, std::size_t count, std::size_t stride) {
    const std::string_view filter = extension["filter"].text("NONE");
    if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
        meshopt_decodeFilterOct(bytes.data(), count, stride);
    } else if (filter == "QUATERNION" && stride == 8) {
        meshopt_decodeFilterQuat(bytes.data(), count, stride);
    } else if (filter == "EXPONENTIAL") {
        meshopt_decodeFilterExp(bytes.data(), count, stride);
    } else if (filter != "NONE") {
        extension["filter"].fail("is unknown, or does not suit the `byteStride`");
    }
}

}  // namespace

Bytes decode_meshopt(const Document& document, const Json& extension, const ByteRange& encoded) {
    const std::string_view mode = extension["mode"].text();
    const std::uint64_t count = extension["count"].whole();
    const std::uint64_t stride = extension["byteStride"].whole();
    const bool has_vertices =
        mode == "ATTRIBUTES" && stride % 4 == 0 && stride > 0 && stride <= 256;
    const bool has_triangles = mode == "TRIANGLES" && count % 3 == 0;
    if (!has_vertices && !((has_triangles || mode == "INDICES") && (stride == 2 || stride == 4))) {
        extension["mode"].fail("is unknown, or does not suit the `count` and `byteStride`");
    }
    // No codec of the extension packs tighter than 64 to 1.
    if (count == 0 || count * stride > 64 * encoded.size()) {
        extension["count"].fail("does not suit the size of the compressed data");
    }
    document.account_for(count * stride);

    Bytes scratch;
    const auto input = encoded.view(scratch);
    Bytes bytes(count * stride);
    const auto* data = reinterpret_cast<const unsigned char*>(input.data());
    int status = 0;
    if (has_vertices) {
        status = meshopt_decodeVertexBuffer(bytes.data(), count, stride, data, input.size());
    } else if (has_triangles) {
        status = meshopt_decodeIndexBuffer(bytes.data(), count, stride, data, input.size());
    } else {
        status = meshopt_decodeIndexSequence(bytes.data(), count, stride, data, input.size());
    }
    if (status != 0) {
        extension.fail("has damaged data");
    }
    if (has_vertices) apply_filter(extension, bytes, count, stride);
    return bytes;
}

}  // namespace galley::pipeline::gltf
