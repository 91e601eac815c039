#pragma once

#include <galley/format/vertex.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace galley {

using format::VertexElement;
using format::VertexFormat;

/// The layout of one vertex. It is a view: a buffer keeps its own copy of the elements.
struct VertexDeclaration {
    std::span<const VertexElement> elements;
    std::uint32_t stride = 0;

    /// The layout of a struct with a static `elements`, such as `VertexPositionColor`.
    template <class Vertex>
    static constexpr VertexDeclaration of() noexcept {
        return {Vertex::elements, sizeof(Vertex)};
    }

    /// Null if there is no such channel.
    [[nodiscard]] const VertexElement* find(std::string_view name) const noexcept;
    /// Whether there are 1 to 64 elements, each aligned to 4 and inside a stride that is a multiple
    /// of 4, up to 2048.
    [[nodiscard]] bool is_valid() const noexcept;
};

struct VertexPositionColor {
    std::array<float, 3> position;
    std::array<std::uint8_t, 4> color;

    static constexpr std::array<VertexElement, 2> elements{{
        {"position", VertexFormat::float32x3, 0},
        {"color0", VertexFormat::unorm8x4, 12},
    }};
};

struct VertexPositionTexture {
    std::array<float, 3> position;
    std::array<float, 2> uv;

    static constexpr std::array<VertexElement, 2> elements{{
        {"position", VertexFormat::float32x3, 0},
        {"uv0", VertexFormat::float32x2, 12},
    }};
};

struct VertexPositionColorTexture {
    std::array<float, 3> position;
    std::array<std::uint8_t, 4> color;
    std::array<float, 2> uv;

    static constexpr std::array<VertexElement, 3> elements{{
        {"position", VertexFormat::float32x3, 0},
        {"color0", VertexFormat::unorm8x4, 12},
        {"uv0", VertexFormat::float32x2, 16},
    }};
};

struct VertexPositionNormalTexture {
    std::array<float, 3> position;
    std::array<float, 3> normal;
    std::array<float, 2> uv;

    static constexpr std::array<VertexElement, 3> elements{{
        {"position", VertexFormat::float32x3, 0},
        {"normal", VertexFormat::float32x3, 12},
        {"uv0", VertexFormat::float32x2, 24},
    }};
};

}  // namespace galley
