#include "importers/gltf/draco.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

namespace galley::pipeline::gltf {

namespace {

ComponentType component_type(const draco::PointAttribute& attribute, const Json& name) {
    switch (attribute.data_type()) {
        case draco::DT_INT8: return ComponentType::int8;
        case draco::DT_UINT8: return ComponentType::uint8;
        case draco::DT_INT16: return ComponentType::int16;
        case draco::DT_UINT16: return ComponentType::uint16;
        case draco::DT_INT32: return ComponentType::int32;
        case draco::DT_UINT32: return ComponentType::uint32;
        case draco::DT_FLOAT32: return ComponentType::float32;
        default: name.fail("has Draco data of a type that glTF lacks");
    }
}

Elements copy_attribute(const Document& document, const draco::Mesh& mesh, const Json& id,
                        Bytes& bytes) {
    const auto* attribute = mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(id.whole()));
    if (attribute == nullptr) id.fail("is not in the Draco data");
    const ComponentType type = component_type(*attribute, id);
    const std::size_t components = attribute->num_components();
    const std::size_t size = components * draco::DataTypeLength(attribute->data_type());
    const std::size_t count = mesh.num_points();
    if (size == 0 || attribute->buffer() == nullptr ||
        attribute->buffer()->data_size() < attribute->size() * size ||
        (!attribute->is_mapping_identity() && attribute->indices_map_size() < count)) {
        id.fail("has damaged Draco data");
    }
    document.account_for(count * size);
    bytes.resize(count * size);
    for (std::uint32_t point = 0; point < count; ++point) {
        const auto value = attribute->mapped_index(draco::PointIndex(point));
        if (value.value() >= attribute->size()) id.fail("has damaged Draco data");
        std::memcpy(&bytes[point * size], attribute->GetAddress(value), size);
    }
    return {ByteRange(bytes), size, type, components, count};
}

/// Draco allocates for the counts that its data states, so they are weighed first.
void account_for_counts(const Document& document, const Json& extension,
                        draco::DecoderBuffer buffer) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) {
        extension.fail("has damaged data: it does not begin as Draco does");
    }
    const std::uint16_t version =
        DRACO_BITSTREAM_VERSION(header.version_major, header.version_minor);
    buffer.set_bitstream_version(version);
    draco::GeometryMetadata metadata;
    bool is_whole = (header.flags & METADATA_FLAG_MASK) == 0 ||
                    draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata);

    // Each method lists its faces and its vertices. Edgebreaker has a byte before them, and until
    // version 2.2 a third count.
    const bool is_edgebreaker = header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING;
    const bool is_old = version < DRACO_BITSTREAM_VERSION(2, 2);
    const bool has_varints = is_edgebreaker ? header.version_major >= 2 : !is_old;
    if (std::uint8_t traversal = 0; is_edgebreaker)
        is_whole = is_whole && buffer.Decode(&traversal);
    for (int i = 0; i < (is_edgebreaker && is_old ? 3 : 2); ++i) {
        std::uint32_t count = 0;
        is_whole = is_whole &&
                   (has_varints ? draco::DecodeVarint(&count, &buffer) : buffer.Decode(&count));
        document.account_for(std::uint64_t{12} * count);
    }
    if (!is_whole) extension.fail("has damaged data: it ends in its header");
}

}  // namespace

DracoMesh decode_draco(const Document& document, const Json& extension) {
    Bytes scratch;
    const auto encoded = document.view(extension["bufferView"]).bytes.view(scratch);
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(encoded.data()), encoded.size());
    account_for_counts(document, extension, buffer);
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) extension.fail("has damaged data: " + decoded.status().error_msg_string());
    const draco::Mesh& mesh = *decoded.value();

    DracoMesh result;

    result.triangles.reserve(std::size_t{3} * mesh.num_faces());
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const auto& point : mesh.face(face)) result.triangles.push_back(point.value());
    }
    for (const Json& id : extension["attributes"].members()) {
        result.attributes[id.key()] =
            copy_attribute(document, mesh, id, result.storage.emplace_back());
    }
    return result;
}

}  // namespace galley::pipeline::gltf
