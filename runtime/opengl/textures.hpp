// The texture calls of `Device`, on OpenGL.
#pragma once

#include "context.hpp"

namespace galley::opengl {

Result<> check_support(const Context& gl, const format::TextureDescription& texture) noexcept;
Result<TextureHandle> create_texture(Context& gl,
                                     const format::TextureDescription& texture) noexcept;
Result<> write_texture(Context& gl, TextureHandle texture, const TextureRegion& region,
                       std::span<const std::byte> bytes) noexcept;
Result<> read_texture(Context& gl, Allocator& allocator, TextureHandle texture,
                      const TextureRegion& region, std::span<std::byte> bytes) noexcept;

}  // namespace galley::opengl
