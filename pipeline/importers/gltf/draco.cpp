#include "importers/gltf/draco.hpp"

#include <draco/compression/decode.h>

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

}  // namespace

DracoMesh decode_draco(const Document& document, const Json& extension) {
    Bytes scratch;
    const auto encoded = document.view(extension["bufferView"]).bytes.view(scratch);
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(encoded.data()), encoded.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) extension.fail("has damaged data: " + decoded.status().error_msg_string());
    const draco::Mesh& mesh = *decoded.value();

    DracoMesh result;
    document.account_for(std::uint64_t{12} * mesh.num_faces());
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
