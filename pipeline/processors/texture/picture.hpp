#pragma once

#include "codecs/texels.hpp"

#include <galley/pipeline/texture_content.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace galley::pipeline::texture {

using codecs::Texel;

/// About how many texels make a task that is worth another thread.
inline constexpr std::size_t texels_per_task = 1U << 16U;

/// A view of one face of one mip of an uncompressed texture.
struct Picture {
    Picture(TextureContent& texture, std::uint32_t mip, std::uint32_t index);

    /// The same picture, loaded and stored with no sRGB curve.
    [[nodiscard]] Picture as_numbers() const;

    void load_row(std::size_t y, std::span<Texel> row) const;
    void store_row(std::size_t y, std::span<const Texel> row) const;

    codecs::TexelFormat format;
    std::uint32_t width;
    std::uint32_t height;
    std::span<std::byte> bytes;
};

void for_each_picture(TextureContent& texture, const std::function<void(const Picture&)>& visit);

/// Calls `change(row, y)` for each row, on any thread, and stores what it leaves.
void change_rows(const Picture& picture,
                 const std::function<void(std::span<Texel>, std::size_t)>& change);

/// Whether `holds` for the stored numbers of each texel of the largest mip.
bool all_texels(TextureContent& texture, bool (*holds)(Texel));

}  // namespace galley::pipeline::texture
