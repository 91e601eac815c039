#include "picture.hpp"

#include <galley/pipeline/parallel.hpp>

#include <algorithm>
#include <atomic>

namespace galley::pipeline::texture {

namespace {

std::span<std::byte> row_bytes(const Picture& picture, std::size_t y) {
    const std::size_t size = std::size_t{picture.width} * info(picture.format.format).block_bytes;
    return picture.bytes.subspan(y * size, size);
}

}  // namespace

Picture::Picture(TextureContent& texture, std::uint32_t mip, std::uint32_t index)
    : format{texture.description.format, texture.description.srgb},
      width(texture.description.mip_width(mip)),
      height(texture.description.mip_height(mip)),
      bytes(texture.image(mip, index)) {}

Picture Picture::as_numbers() const {
    Picture numbers = *this;
    numbers.format.srgb = false;
    return numbers;
}

void Picture::load_row(std::size_t y, std::span<Texel> row) const {
    codecs::load_texels(format, row_bytes(*this, y), row);
}

void Picture::store_row(std::size_t y, std::span<const Texel> row) const {
    codecs::store_texels(row, format, row_bytes(*this, y));
}

void for_each_picture(TextureContent& texture, const std::function<void(const Picture&)>& visit) {
    for (std::uint32_t mip = 0; mip < texture.description.mips; ++mip) {
        for (std::uint32_t index = 0; index < texture.description.images(); ++index) {
            visit(Picture(texture, mip, index));
        }
    }
}

void change_rows(const Picture& picture,
                 const std::function<void(std::span<Texel>, std::size_t)>& change) {
    parallel_ranges(picture.height, texels_per_task / picture.width,
                    [&](std::size_t top, std::size_t end) {
                        Array<Texel> row(picture.width);
                        for (std::size_t y = top; y < end; ++y) {
                            picture.load_row(y, row);
                            change(row, y);
                            picture.store_row(y, row);
                        }
                    });
}

bool all_texels(TextureContent& texture, bool (*holds)(Texel)) {
    std::atomic<bool> all = true;
    for (std::uint32_t index = 0; index < texture.description.images(); ++index) {
        const Picture picture = Picture(texture, 0, index).as_numbers();
        parallel_ranges(picture.height, texels_per_task / picture.width,
                        [&](std::size_t top, std::size_t end) {
                            Array<Texel> row(picture.width);
                            for (std::size_t y = top; y < end && all; ++y) {
                                picture.load_row(y, row);
                                if (!std::ranges::all_of(row, holds)) all = false;
                            }
                        });
    }
    return all;
}

}  // namespace galley::pipeline::texture
