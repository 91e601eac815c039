#include "textures.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>

namespace galley::opengl {
namespace {

using format::PixelFormat;
using format::TextureDescription;

struct NativeFormat {
    GLenum linear;
    GLenum srgb;
    /// Of a component; 0 if compressed.
    GLenum type = 0;
};

// From EXT_texture_sRGB, which the core header leaves out.
constexpr GLenum srgb_alpha_dxt1 = 0x8C4D;
constexpr GLenum srgb_alpha_dxt3 = 0x8C4E;
constexpr GLenum srgb_alpha_dxt5 = 0x8C4F;

/// In the order of `PixelFormat`.
constexpr std::array<NativeFormat, format::pixel_formats.size()> native_formats{{
    {GL_RGBA8, GL_SRGB8_ALPHA8, GL_UNSIGNED_BYTE},
    {GL_RGBA16, 0, GL_UNSIGNED_SHORT},
    {GL_RGBA16F, 0, GL_HALF_FLOAT},
    {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, srgb_alpha_dxt1},
    {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, srgb_alpha_dxt3},
    {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, srgb_alpha_dxt5},
    {GL_COMPRESSED_RED_RGTC1, 0},
    {GL_COMPRESSED_RG_RGTC2, 0},
    {GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT, 0},
    {GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT, 0},
    {GL_COMPRESSED_RGBA_BPTC_UNORM, GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM},
    {GL_COMPRESSED_RGBA_ASTC_4x4_KHR, GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR},
    {GL_COMPRESSED_RGBA_ASTC_6x6_KHR, GL_COMPRESSED_SRGB8_ALPHA8_ASTC_6x6_KHR},
    {GL_COMPRESSED_RGBA_ASTC_8x8_KHR, GL_COMPRESSED_SRGB8_ALPHA8_ASTC_8x8_KHR},
    {GL_RGBA32F, 0, GL_FLOAT},
}};
static_assert(native_formats.back().linear != 0);

/// What a `TextureHandle`'s bits hold, so that the back end needs no table of textures.
struct Texture {
    GLuint name;
    PixelFormat format;
    bool srgb;
    bool cube;
    bool array;

    [[nodiscard]] GLenum target() const noexcept {
        if (cube) return array ? GL_TEXTURE_CUBE_MAP_ARRAY : GL_TEXTURE_CUBE_MAP;
        return array ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
    }
    /// The target that reaches one picture.
    [[nodiscard]] GLenum target(std::uint32_t image) const noexcept {
        return cube && !array ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + image : target();
    }
    [[nodiscard]] GLenum binding() const noexcept {
        if (cube) return array ? GL_TEXTURE_BINDING_CUBE_MAP_ARRAY : GL_TEXTURE_BINDING_CUBE_MAP;
        return array ? GL_TEXTURE_BINDING_2D_ARRAY : GL_TEXTURE_BINDING_2D;
    }
    [[nodiscard]] GLenum internal_format() const noexcept {
        const NativeFormat& native = native_formats[static_cast<std::size_t>(format)];
        return srgb ? native.srgb : native.linear;
    }
    [[nodiscard]] GLenum type() const noexcept {
        return native_formats[static_cast<std::size_t>(format)].type;
    }
};

struct Transfer {
    GLenum buffer;
    GLenum buffer_binding;
    /// The alignment, those that ES has, then those that it lacks.
    std::array<GLenum, 7> settings;
    std::size_t es_settings;
};
constexpr Transfer unpack{
    GL_PIXEL_UNPACK_BUFFER,
    GL_PIXEL_UNPACK_BUFFER_BINDING,
    {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
     GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES},
    6};
constexpr Transfer pack{
    GL_PIXEL_PACK_BUFFER,
    GL_PIXEL_PACK_BUFFER_BINDING,
    {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS,
     GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES},
    4};

/// Binds a texture, and has pixels move unpadded through system memory, until the end of the scope.
class ScopedTransfer {
public:
    ScopedTransfer(const Context& gl, const Texture& texture, const Transfer& transfer) noexcept
        : gl_(gl),
          texture_(gl, gl.BindTexture, texture.target(), texture.binding(), texture.name),
          buffer_(gl, gl.BindBuffer, transfer.buffer, transfer.buffer_binding, 0),
          settings_(transfer.settings.data(),
                    gl.es ? transfer.es_settings : transfer.settings.size()) {
        for (std::size_t i = 0; i < settings_.size(); ++i) {
            previous_[i] = gl.integer(settings_[i]);
            gl.PixelStorei(settings_[i], i == 0 ? 4 : 0);
        }
    }
    ~ScopedTransfer() {
        for (std::size_t i = 0; i < settings_.size(); ++i) {
            gl_.PixelStorei(settings_[i], previous_[i]);
        }
    }

private:
    const Context& gl_;
    ScopedBinding texture_;
    ScopedBinding buffer_;
    std::span<const GLenum> settings_;
    std::array<GLint, 7> previous_{};
};

bool has_format(const Context& gl, PixelFormat format, bool srgb) noexcept {
    using enum PixelFormat;
    switch (format) {
        case rgba8:
        case rgba32f:
        case rgba16f: return true;
        case rgba16: return gl.norm16;
        case bc1:
        case bc2:
        case bc3: return srgb ? gl.s3tc_srgb : gl.s3tc;
        case bc4:
        case bc5: return gl.rgtc;
        case bc6h:
        case bc6h_signed:
        case bc7: return gl.bptc;
        case astc4x4:
        case astc6x6:
        case astc8x8: return gl.astc;
    }
    return false;
}

/// For OpenGL before 4.2, which cannot make all mips in one call.
void allocate_mip(const Context& gl, const Texture& texture, const TextureDescription& description,
                  std::uint32_t mip) noexcept {
    const auto width = static_cast<GLsizei>(description.mip_width(mip));
    const auto height = static_cast<GLsizei>(description.mip_height(mip));
    const GLenum format = texture.internal_format();
    if (texture.array && texture.type() != 0) {
        gl.TexImage3D(texture.target(), mip, format, width, height, description.images(), 0,
                      GL_RGBA, texture.type(), nullptr);
    } else if (texture.array) {
        gl.CompressedTexImage3D(texture.target(), mip, format, width, height, description.images(),
                                0, description.mip_size(mip), nullptr);
    } else {
        for (std::uint32_t face = 0; face < description.faces; ++face) {
            if (texture.type() != 0) {
                gl.TexImage2D(texture.target(face), mip, format, width, height, 0, GL_RGBA,
                              texture.type(), nullptr);
            } else {
                gl.CompressedTexImage2D(texture.target(face), mip, format, width, height, 0,
                                        description.image_size(mip), nullptr);
            }
        }
    }
}

void allocate(const Context& gl, const Texture& texture,
              const TextureDescription& description) noexcept {
    const ScopedTransfer scope(gl, texture, unpack);
    const GLenum target = texture.target();
    gl.TexParameteri(target, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(description.mips - 1));
    if (texture.format == PixelFormat::bc4) {
        gl.TexParameteri(target, GL_TEXTURE_SWIZZLE_G, GL_RED);
        gl.TexParameteri(target, GL_TEXTURE_SWIZZLE_B, GL_RED);
    }
    if (!gl.TexStorage2D) {
        for (std::uint32_t mip = 0; mip < description.mips; ++mip) {
            allocate_mip(gl, texture, description, mip);
        }
    } else if (texture.array) {
        gl.TexStorage3D(target, description.mips, texture.internal_format(), description.width,
                        description.height, description.images());
    } else {
        gl.TexStorage2D(target, description.mips, texture.internal_format(), description.width,
                        description.height);
    }
}

/// ES can read only what it can draw into.
Result<> read_through_framebuffer(Context& gl, const Texture& texture, const TextureRegion& region,
                                  std::span<std::byte> bytes) noexcept {
    constexpr Error unreadable{ErrorCode::unsupported, "OpenGL ES cannot read this format back"};
    if (texture.type() == 0) return unreadable;
    GLuint framebuffer = 0;
    gl.GenFramebuffers(1, &framebuffer);
    const ScopedBinding binding(gl, gl.BindFramebuffer, GL_READ_FRAMEBUFFER,
                                GL_READ_FRAMEBUFFER_BINDING, framebuffer);
    if (texture.array) {
        gl.FramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture.name,
                                   region.mip, region.image);
    } else {
        gl.FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                texture.target(region.image), texture.name, region.mip);
    }
    const bool readable =
        gl.CheckFramebufferStatus(GL_READ_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE &&
        (texture.type() != GL_HALF_FLOAT ||
         gl.integer(GL_IMPLEMENTATION_COLOR_READ_TYPE) == GL_HALF_FLOAT);
    if (readable) {
        gl.ReadPixels(region.x, region.y, region.width, region.height, GL_RGBA, texture.type(),
                      bytes.data());
    }
    gl.DeleteFramebuffers(1, &framebuffer);
    if (!readable && !gl.is_lost()) return unreadable;
    return gl.take_errors();
}

/// OpenGL before 4.5 reads only whole mips, so the region is cut from one.
Result<> read_from_mip(Context& gl, Allocator& allocator, const Texture& texture,
                       const TextureRegion& region, std::span<std::byte> bytes) noexcept {
    const GLenum target = texture.target(region.image);
    const auto extent = [&](GLenum name) {
        GLint value = 0;
        gl.GetTexLevelParameteriv(target, region.mip, name, &value);
        return static_cast<std::uint32_t>(value);
    };
    const std::uint32_t width = extent(GL_TEXTURE_WIDTH);
    const std::uint64_t image_size =
        format::image_size(texture.format, width, extent(GL_TEXTURE_HEIGHT));
    const auto mip = Memory::allocate(allocator, image_size * extent(GL_TEXTURE_DEPTH));
    if (!mip) return mip.error();
    if (texture.type() != 0) {
        gl.GetTexImage(target, region.mip, GL_RGBA, texture.type(), mip->bytes().data());
    } else {
        gl.GetCompressedTexImage(target, region.mip, mip->bytes().data());
    }
    if (auto read = gl.take_errors(); !read) return read;

    const std::byte* row = mip->bytes().data() + (texture.array ? region.image * image_size : 0) +
                           format::image_size(texture.format, width, region.y) +
                           format::image_size(texture.format, region.x, 1);
    const std::size_t row_size = format::image_size(texture.format, region.width, 1);
    const std::size_t pitch = format::image_size(texture.format, width, 1);
    for (std::size_t y = 0; y < bytes.size() / row_size; ++y) {
        std::memcpy(bytes.data() + y * row_size, row + y * pitch, row_size);
    }
    return {};
}

}  // namespace

Result<> check_support(const Context& gl, const TextureDescription& texture) noexcept {
    if (!has_format(gl, texture.format, texture.srgb)) return missing_format_error(texture.format);
    const bool cube = texture.faces == format::cube_faces;
    if (cube && texture.layers > 1 && !gl.cube_arrays) return missing_cube_arrays;
    // OpenGL counts the bytes of one call in an int.
    if (std::max(texture.width, texture.height) > (cube ? gl.max_cube_side : gl.max_side) ||
        texture.images() > gl.max_layers ||
        texture.image_size(0) > std::numeric_limits<GLsizei>::max()) {
        return texture_too_large;
    }
    return {};
}

Result<TextureHandle> create_texture(Context& gl, const TextureDescription& description) noexcept {
    if (auto supported = check_support(gl, description); !supported) return supported.error();
    if (auto ready = gl.begin_call(); !ready) return ready.error();
    Texture texture{0, description.format, description.srgb,
                    description.faces == format::cube_faces, description.layers > 1};
    gl.GenTextures(1, &texture.name);
    allocate(gl, texture, description);
    if (auto made = gl.take_errors(); !made) {
        gl.DeleteTextures(1, &texture.name);
        return made.error();
    }
    return std::bit_cast<TextureHandle>(texture);
}

Result<> write_texture(Context& gl, TextureHandle handle, const TextureRegion& region,
                       std::span<const std::byte> bytes) noexcept {
    if (auto ready = gl.begin_call(); !ready) return ready;
    const auto texture = std::bit_cast<Texture>(handle);
    const auto& [mip, image, x, y, width, height] = region;
    const GLenum target = texture.target(image);
    const auto size = static_cast<GLsizei>(bytes.size());
    const ScopedTransfer scope(gl, texture, unpack);
    if (texture.array && texture.type() != 0) {
        gl.TexSubImage3D(target, mip, x, y, image, width, height, 1, GL_RGBA, texture.type(),
                         bytes.data());
    } else if (texture.array) {
        gl.CompressedTexSubImage3D(target, mip, x, y, image, width, height, 1,
                                   texture.internal_format(), size, bytes.data());
    } else if (texture.type() != 0) {
        gl.TexSubImage2D(target, mip, x, y, width, height, GL_RGBA, texture.type(), bytes.data());
    } else {
        gl.CompressedTexSubImage2D(target, mip, x, y, width, height, texture.internal_format(),
                                   size, bytes.data());
    }
    return gl.take_errors();
}

Result<> read_texture(Context& gl, Allocator& allocator, TextureHandle handle,
                      const TextureRegion& region, std::span<std::byte> bytes) noexcept {
    if (auto ready = gl.begin_call(); !ready) return ready;
    const auto texture = std::bit_cast<Texture>(handle);
    const ScopedTransfer scope(gl, texture, pack);
    return gl.es ? read_through_framebuffer(gl, texture, region, bytes)
                 : read_from_mip(gl, allocator, texture, region, bytes);
}

}  // namespace galley::opengl

galley::OpenGlTexture galley::OpenGlDevice::native(TextureHandle handle) noexcept {
    const auto texture = std::bit_cast<opengl::Texture>(handle);
    return {texture.target(), texture.name};
}
