// The decoders of each kind of image file, and what they share. All throw ContentError.
#pragma once

#include <galley/pipeline/content_error.hpp>
#include <galley/pipeline/texture_content.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace galley::pipeline::image {

using FileBytes = std::span<const std::byte>;

/// The file ends before its image does.
class TruncatedImage : public ContentError {
public:
    TruncatedImage() : ContentError("the image is truncated: the file ends before its pixels do") {}
};

/// These throw TruncatedImage for what lies past the end.
FileBytes slice(FileBytes file, std::uint64_t offset, std::uint64_t size);
std::uint64_t little_endian(FileBytes file, std::uint64_t offset, std::size_t size);
std::uint64_t big_endian(FileBytes file, std::uint64_t offset, std::size_t size);
template <class Struct>
Struct read_struct(FileBytes file, std::uint64_t offset) {
    Struct value;
    std::memcpy(&value, slice(file, offset, sizeof value).data(), sizeof value);
    return value;
}

bool has_text_at(FileBytes file, std::uint64_t offset, std::string_view text);

/// Refuses a size that is empty or past the limit.
void check_size(std::uint64_t width, std::uint64_t height);

/// Also refuses a size that `file` is too short for, when its kind of file packs no more than
/// `texels_per_byte`.
void check_size(std::uint64_t width, std::uint64_t height, FileBytes file,
                std::uint64_t texels_per_byte);

/// One picture with uninitialised texels. Integer formats are taken to be sRGB.
TextureContent make_picture(PixelFormat format, std::uint32_t width, std::uint32_t height);

TextureContent decode_bmp(FileBytes file);
TextureContent decode_dds(FileBytes file);
TextureContent decode_jpeg(FileBytes file);
TextureContent decode_ktx2(FileBytes file);
TextureContent decode_png(FileBytes file);
TextureContent decode_psd(FileBytes file);
TextureContent decode_radiance(FileBytes file);
TextureContent decode_tga(FileBytes file);
TextureContent decode_webp(FileBytes file);

/// These read the header alone, so the start of a file will do until they throw TruncatedImage.
bool bmp_has_alpha(FileBytes file);
bool dds_has_alpha(FileBytes file);
bool ktx2_has_alpha(FileBytes file);
bool png_has_alpha(FileBytes file);
bool psd_has_alpha(FileBytes file);
bool tga_has_alpha(FileBytes file);
bool webp_has_alpha(FileBytes file);

/// TGA has no signature, so this asks whether the header's fields make sense.
bool looks_like_tga(FileBytes file);

}  // namespace galley::pipeline::image
