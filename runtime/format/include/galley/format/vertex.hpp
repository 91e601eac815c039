// How the bytes of a vertex are laid out, and what they mean.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace galley::format {

enum class ComponentType : std::uint8_t {
    float32,
    float16,
    unorm8,
    snorm8,
    unorm16,
    snorm16,
    uint8,
    uint16,
    uint32,
};

constexpr std::uint32_t size_of(ComponentType type) noexcept {
    using enum ComponentType;
    if (type == float32 || type == uint32) return 4;
    return type == unorm8 || type == snorm8 || type == uint8 ? 1 : 2;
}

/// Whether a shader reads the components as integers.
constexpr bool is_integer(ComponentType type) noexcept { return type >= ComponentType::uint8; }

/// The formats that OpenGL ES 3.0 and every Vulkan device can fetch.
enum class VertexFormat : std::uint8_t {
    float32,
    float32x2,
    float32x3,
    float32x4,
    float16x2,
    float16x4,
    unorm8x4,
    snorm8x4,
    unorm16x2,
    unorm16x4,
    snorm16x2,
    snorm16x4,
    uint8x4,
    uint16x4,
    uint32,
    uint32x4,
};
constexpr bool is_known(VertexFormat value) noexcept { return value <= VertexFormat::uint32x4; }

struct VertexFormatInfo {
    std::string_view name;
    ComponentType type;
    std::uint32_t components;

    [[nodiscard]] constexpr std::uint32_t size() const noexcept {
        return size_of(type) * components;
    }
};

/// In the order of `VertexFormat`.
inline constexpr std::array<VertexFormatInfo, 16> vertex_formats{{
    {"float32", ComponentType::float32, 1},
    {"float32x2", ComponentType::float32, 2},
    {"float32x3", ComponentType::float32, 3},
    {"float32x4", ComponentType::float32, 4},
    {"float16x2", ComponentType::float16, 2},
    {"float16x4", ComponentType::float16, 4},
    {"unorm8x4", ComponentType::unorm8, 4},
    {"snorm8x4", ComponentType::snorm8, 4},
    {"unorm16x2", ComponentType::unorm16, 2},
    {"unorm16x4", ComponentType::unorm16, 4},
    {"snorm16x2", ComponentType::snorm16, 2},
    {"snorm16x4", ComponentType::snorm16, 4},
    {"uint8x4", ComponentType::uint8, 4},
    {"uint16x4", ComponentType::uint16, 4},
    {"uint32", ComponentType::uint32, 1},
    {"uint32x4", ComponentType::uint32, 4},
}};

constexpr const VertexFormatInfo& info(VertexFormat format) noexcept {
    return vertex_formats[static_cast<std::size_t>(format)];
}

struct VertexElement {
    /// The channel: `position`, `normal`, `tangent`, `uv0`.., `color0`.., `joints0`..,
    /// `weights0`.., or a studio's own. An effect's inputs match by this name.
    std::string_view name;
    VertexFormat format = VertexFormat::float32;
    /// Bytes from the start of the vertex; a multiple of 4.
    std::uint32_t offset = 0;

    bool operator==(const VertexElement&) const = default;
    void serialize(auto& archive) { archive(name, format, offset); }
};

/// Restores a position or UV that is stored as 16-bit grid coordinates. With the stored integer
/// `n` (a device fetches `n / 65535`), the value is exactly `origin + n * step`.
/// A `step` of 0 says that the element holds the value itself.
struct Grid {
    std::array<float, 3> origin{};
    float step = 0;

    bool operator==(const Grid&) const = default;
    void serialize(auto& archive) { archive(origin, step); }
};

}  // namespace galley::format
