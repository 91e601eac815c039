#include "image_file.hpp"

#include <galley/pipeline/limits.hpp>

#include <fmt/core.h>

#include <cstring>

namespace galley::pipeline::image {

FileBytes slice(FileBytes file, std::uint64_t offset, std::uint64_t size) {
    if (offset > file.size() || size > file.size() - offset) throw TruncatedImage();
    return file.subspan(offset, size);
}

std::uint64_t little_endian(FileBytes file, std::uint64_t offset, std::size_t size) {
    const FileBytes field = slice(file, offset, size);
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size; ++i) value |= static_cast<std::uint64_t>(field[i]) << (8 * i);
    return value;
}

std::uint64_t big_endian(FileBytes file, std::uint64_t offset, std::size_t size) {
    std::uint64_t value = 0;
    for (const std::byte byte : slice(file, offset, size)) {
        value = value << 8U | static_cast<std::uint64_t>(byte);
    }
    return value;
}

bool has_text_at(FileBytes file, std::uint64_t offset, std::string_view text) {
    return offset + text.size() <= file.size() &&
           std::memcmp(file.data() + offset, text.data(), text.size()) == 0;
}

void check_size(std::uint64_t width, std::uint64_t height) {
    if (width == 0 || height == 0) {
        throw ContentError(fmt::format("the image is {}x{}, so it has no pixels", width, height));
    }
    if (width > limits::image_side || height > limits::image_side) {
        throw ContentError(fmt::format("the image is {}x{}, and the limit is {} pixels a side",
                                       width, height, limits::image_side));
    }
}

void check_size(std::uint64_t width, std::uint64_t height, FileBytes file,
                std::uint64_t texels_per_byte) {
    check_size(width, height);
    if (width * height > file.size() * texels_per_byte) throw TruncatedImage();
}

TextureContent make_picture(PixelFormat format, std::uint32_t width, std::uint32_t height) {
    return TextureContent({.format = format,
                           .width = width,
                           .height = height,
                           .srgb = format != PixelFormat::rgba16f});
}

}  // namespace galley::pipeline::image
