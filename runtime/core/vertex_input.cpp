#include <galley/vertex_input.hpp>

namespace galley {
namespace {

VertexAttribute find_source(const format::VertexInput& input,
                            std::span<const VertexStream> streams) noexcept {
    for (std::uint32_t stream = 0; stream < streams.size(); ++stream) {
        for (const format::VertexElement& element : streams[stream].elements) {
            if (element.name == input.name) {
                return {input.location, stream, element.format, element.offset};
            }
        }
    }
    const bool floats = input.type == format::ScalarType::float32;
    return {.location = input.location,
            .format = floats ? format::VertexFormat::float32x4 : format::VertexFormat::uint32x4,
            .fallback = input.fallback};
}

}  // namespace

Result<VertexAttributes> match_vertex_inputs(std::span<const format::VertexInput> inputs,
                                             std::span<const VertexStream> streams) noexcept {
    VertexAttributes attributes;
    for (const format::VertexInput& input : inputs) {
        const auto fault = [&](const char* cause) {
            return Error{ErrorCode::invalid_argument, cause}.in(input.name);
        };
        VertexAttribute attribute = find_source(input, streams);
        const bool fed = attribute.stream != format::no_index;
        if (!fed && input.source != format::InputSource::vertex_or_fallback) {
            return fault("the program needs this input, and no stream has it");
        }
        if (input.type != (is_integer(attribute.format) ? format::ScalarType::uint32
                                                        : format::ScalarType::float32)) {
            return fault("the input and its element hold different kinds of number");
        }
        for (std::uint32_t column = 0; column < input.columns; ++column) {
            if (attributes.count == max_vertex_attributes ||
                attribute.location >= max_vertex_attributes) {
                return fault("the input lies past the 16 locations that every device has");
            }
            attributes.items[attributes.count++] = attribute;
            ++attribute.location;
            if (!fed) continue;
            attribute.offset += format::info(attribute.format).size();
            if (attribute.offset > streams[attribute.stream].stride) {
                return fault("the input reaches past the end of its stream's vertex");
            }
        }
    }
    return attributes;
}

}  // namespace galley
