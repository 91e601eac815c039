// The back end for OpenGL 3.3 and OpenGL ES 3.0, and later. See docs/devices.md.
#pragma once

#include <galley/allocator.hpp>
#include <galley/device.hpp>
#include <galley/owned.hpp>
#include <galley/vertex_input.hpp>

#include <cstdint>
#include <span>
#include <string_view>

namespace galley {

/// The arguments of `glBindTexture`.
struct OpenGlTexture {
    std::uint32_t target = 0;
    std::uint32_t name = 0;
};

/// The format arguments of `glVertexAttribPointer`, or of `glVertexAttribIPointer` if `integer`.
struct OpenGlVertexFormat {
    std::int32_t size = 0;
    std::uint32_t type = 0;
    bool normalized = false;
    bool integer = false;
};

[[nodiscard]] OpenGlVertexFormat opengl_format(format::VertexFormat format) noexcept;

/// Works in the game's context, which must be current for every call. It leaves bindings and
/// pixel-store settings as it found them, but clears the flags that `glGetError` reports.
class OpenGlDevice : public Device {
public:
    static constexpr format::Tag tag = format::make_tag("OGL3");

    using Function = void (*)();
    /// Such as `eglGetProcAddress` or `glfwGetProcAddress`. It must find core functions too.
    using GetProcAddress = Function (*)(const char* name);

    /// Adopts the current context. Fails with `unsupported` if there is none, or it is too old.
    static Result<Owned<OpenGlDevice>> create(GetProcAddress get_proc_address,
                                              Allocator& allocator = default_allocator()) noexcept;

    [[nodiscard]] static std::uint32_t native(BufferHandle buffer) noexcept;
    [[nodiscard]] static OpenGlTexture native(TextureHandle texture) noexcept;
    /// A linked program, whose blocks and textures use the `unit` of their `EffectResource`.
    [[nodiscard]] static std::uint32_t native(ProgramHandle program) noexcept;

    /// Points the bound vertex array's attributes at `streams`, and disables its others.
    /// Fallbacks go to the context's current attribute values, which no vertex array keeps.
    /// Fails as `match_vertex_inputs` does.
    virtual Result<> set_vertex_input(std::span<const format::VertexInput> inputs,
                                      std::span<const VertexStream> streams) noexcept = 0;

    /// What the driver said of the last program that it refused.
    [[nodiscard]] virtual std::string_view program_log() const noexcept = 0;
};

}  // namespace galley
