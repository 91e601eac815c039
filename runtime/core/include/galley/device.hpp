// What galley needs of a graphics API. See docs/devices.md.
#pragma once

#include <galley/format/container.hpp>
#include <galley/format/texture.hpp>
#include <galley/result.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace galley {

namespace format {
struct EffectSection;
}

/// Each means what its device likes, except that `{}` is no object.
enum class BufferHandle : std::uint64_t {};
enum class TextureHandle : std::uint64_t {};
enum class ProgramHandle : std::uint64_t {};

enum class BufferKind : std::uint8_t { vertex, index };

struct BufferDescription {
    BufferKind kind = BufferKind::vertex;
    /// In bytes; not 0.
    std::uint64_t size = 0;
    /// A hint that the contents change often.
    bool dynamic = false;
};

/// A rectangle of one picture, in texels from its top left. Each edge lies between two of the
/// format's blocks or on the picture's own edge. Its bytes are rows of blocks, with no padding.
struct TextureRegion {
    std::uint32_t mip = 0;
    /// `layer * faces + face`.
    std::uint32_t image = 0;
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    static constexpr TextureRegion whole(const format::TextureDescription& texture,
                                         std::uint32_t mip, std::uint32_t image = 0) noexcept {
        return {mip, image, 0, 0, texture.mip_width(mip), texture.mip_height(mip)};
    }
};

inline constexpr Error device_lost{ErrorCode::device_lost, "the device is lost"};
inline constexpr Error out_of_device_memory{ErrorCode::out_of_device_memory,
                                            "out of device memory"};

inline constexpr Error texture_too_large{
    ErrorCode::unsupported,
    "the texture is too large for the device; cook it with a smaller max_size"};
inline constexpr Error missing_cube_arrays{ErrorCode::unsupported,
                                           "the device lacks arrays of cube textures"};
inline constexpr Error missing_shader_language{
    ErrorCode::unsupported,
    "the effect was cooked without this device's language; see shader_languages"};

/// The error for a device that lacks `format`. It names the format and what to cook instead.
[[nodiscard]] Error missing_format_error(format::PixelFormat format) noexcept;

/// Makes, fills and frees the objects of one native device or context. A native device that was
/// lost stays lost, and the one that replaces it gets a new `Device`.
///
/// Calls come from one thread at a time, with live handles and with ranges that lie inside their
/// objects. Any call may fail with `device_lost`, `out_of_device_memory` or `out_of_memory`, and
/// one that fails leaves nothing to free.
class Device {
public:
    virtual ~Device() = default;

    /// This object as the back end's own class if `tag` is that class's `tag`, or else null.
    [[nodiscard]] virtual void* query(format::Tag tag) noexcept = 0;

    /// Whether the device has been found lost.
    [[nodiscard]] virtual bool is_lost() noexcept = 0;

    /// Fails with `unsupported` if the device lacks the texture's format, size or shape.
    virtual Result<> check_support(const format::TextureDescription& texture) noexcept = 0;

    /// The contents of a new buffer or texture are undefined until they are written.
    virtual Result<BufferHandle> create_buffer(const BufferDescription& buffer) noexcept = 0;
    /// Also fails as `check_support` does.
    virtual Result<TextureHandle> create_texture(
        const format::TextureDescription& texture) noexcept = 0;
    /// Makes `effect.programs[program]`, or fails with `unsupported`. Keeps no pointer into
    /// `effect`.
    virtual Result<ProgramHandle> create_program(const format::EffectSection& effect,
                                                 std::uint32_t program) noexcept = 0;

    /// The handle ends now, and its object once the GPU is done with it. Works on a lost device.
    virtual void destroy(BufferHandle buffer) noexcept = 0;
    virtual void destroy(TextureHandle texture) noexcept = 0;
    virtual void destroy(ProgramHandle program) noexcept = 0;

    /// Lends `size` bytes of staging memory, aligned to 16, until `end_loan`. Any threads may
    /// write and read them. There is one loan at a time, and other calls may be made during it.
    virtual Result<std::span<std::byte>> lend(std::size_t size) noexcept = 0;
    virtual void end_loan() noexcept = 0;

    /// Replaces part of an object, for the drawing that follows. `bytes` may lie anywhere. If they
    /// are on loan, at a multiple of 16 for a texture, the CPU need not copy them, and so they must
    /// not change afterwards.
    virtual Result<> write(BufferHandle buffer, std::uint64_t offset,
                           std::span<const std::byte> bytes) noexcept = 0;
    virtual Result<> write(TextureHandle texture, const TextureRegion& region,
                           std::span<const std::byte> bytes) noexcept = 0;

    /// Waits for the GPU and copies back what was written. Fails with `unsupported` where the API
    /// has no way to. Not during a loan.
    virtual Result<> read(BufferHandle buffer, std::uint64_t offset,
                          std::span<std::byte> bytes) noexcept = 0;
    virtual Result<> read(TextureHandle texture, const TextureRegion& region,
                          std::span<std::byte> bytes) noexcept = 0;
};

}  // namespace galley
