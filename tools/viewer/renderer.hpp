// The little that differs between graphics APIs when a scene is drawn.
#pragma once

#include <galley/device.hpp>
#include <galley/format/effect.hpp>
#include <galley/format/material.hpp>
#include <galley/vertex_input.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace galley::viewer {

enum class Api : std::uint8_t { opengl, opengl_es, vulkan };

struct Size {
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    bool operator==(const Size&) const = default;
};

/// sRGB, in rows from the top.
struct Picture {
    using Pixel = std::array<std::uint8_t, 4>;

    Size size;
    std::vector<Pixel> pixels;
};

/// Linear.
inline constexpr std::array<float, 4> background{0.045F, 0.05F, 0.06F, 1};
/// Except in a window that the CPU draws, whose frames they would make several times as slow.
inline constexpr int samples_per_pixel = 4;

/// What one resource of a program is given: a block's bytes, or a texture.
struct Binding {
    const format::EffectResource* resource = nullptr;
    std::span<const std::byte> block;
    TextureHandle texture{};
    format::Sampler sampler;
};

/// A list of triangles.
struct Draw {
    ProgramHandle program{};
    std::span<const format::VertexInput> inputs;
    std::span<const Binding> bindings;
    format::RenderState state;
    bool clockwise_front = false;
    std::span<const VertexStream> streams;
    BufferHandle indices{};
    std::uint32_t index_size = 2;
    std::uint32_t first_index = 0;
    std::uint32_t index_count = 0;
    std::uint32_t instance_count = 1;
};

/// Draws frames into an sRGB target of its own. Clip space has Y up. Methods throw `Failure`.
class Renderer {
public:
    virtual ~Renderer() = default;

    [[nodiscard]] virtual Device& device() = 0;
    /// Whether clip space's depth starts at 0, and not at -1.
    [[nodiscard]] virtual bool depth_starts_at_zero() const = 0;

    /// Clears the target, and abandons any frame that was not ended.
    virtual void begin_frame(Size size) = 0;
    virtual void draw(const Draw& draw) = 0;
    /// Ends the frame, and copies it to the window. False if the window changed and missed it.
    virtual bool show_frame() = 0;
    /// Ends the frame, and copies it to system memory.
    virtual Picture read_frame() = 0;
};

/// A number for each kind of sampler.
constexpr std::uint32_t sampler_key(const format::Sampler& sampler) {
    const auto bits = [](auto field, int shift) {
        return static_cast<std::uint32_t>(field) << shift;
    };
    return bits(sampler.wrap_u, 0) | bits(sampler.wrap_v, 4) | bits(sampler.mag_filter, 8) |
           bits(sampler.min_filter, 12) | bits(sampler.mip_filter, 16);
}

}  // namespace galley::viewer
