// Matches a program's inputs to vertex buffers, for any graphics API.
#pragma once

#include <galley/device.hpp>
#include <galley/format/effect.hpp>
#include <galley/format/vertex.hpp>
#include <galley/result.hpp>

#include <array>
#include <cstdint>
#include <span>

namespace galley {

/// The count that every device has.
inline constexpr std::uint32_t max_vertex_attributes = 16;

/// One buffer of a draw.
struct VertexStream {
    std::span<const format::VertexElement> elements;
    std::uint32_t stride = 0;
    BufferHandle buffer{};
    /// Bytes to the draw's first vertex or instance.
    std::uint64_t offset = 0;
    bool per_instance = false;
};

/// What feeds one location of a vertex shader.
struct VertexAttribute {
    std::uint32_t location = 0;
    /// Into the streams, or `format::no_index` if the input takes its fallback.
    std::uint32_t stream = format::no_index;
    format::VertexFormat format = format::VertexFormat::float32x4;
    /// Bytes from the start of the vertex.
    std::uint32_t offset = 0;
    std::array<float, 4> fallback{};
};

struct VertexAttributes {
    std::array<VertexAttribute, max_vertex_attributes> items;
    std::uint32_t count = 0;

    [[nodiscard]] const VertexAttribute* begin() const noexcept { return items.data(); }
    [[nodiscard]] const VertexAttribute* end() const noexcept { return items.data() + count; }
};

/// Whether a shader reads `format` as unsigned integers, and not as floats.
constexpr bool is_integer(format::VertexFormat format) noexcept {
    return format::info(format).type >= format::ComponentType::uint8;
}

/// Feeds each input from the first element of its name. For a matrix, that element is the first
/// column, and the others follow it. Fails with `invalid_argument`, and the input's name as the
/// error's `asset`, if a needed element is missing or holds another kind of number.
Result<VertexAttributes> match_vertex_inputs(std::span<const format::VertexInput> inputs,
                                             std::span<const VertexStream> streams) noexcept;

}  // namespace galley
