#include "image_file.hpp"

#include <fmt/core.h>
#include <spng.h>

#include <memory>
#include <new>

namespace galley::pipeline::image {

namespace {

constexpr std::uint64_t first_chunk = 8;
constexpr std::uint64_t chunk_overhead = 12;
/// Deflate packs at most 1032 bytes into one, and a byte holds at most 8 texels.
constexpr std::uint64_t densest_packing = 1032 * 8;

/// Whether a chunk of `type` comes before the first of `end`.
bool has_chunk(FileBytes file, std::string_view type, std::string_view end) {
    for (std::uint64_t at = first_chunk;; at += chunk_overhead + big_endian(file, at, 4)) {
        const FileBytes header = slice(file, at, 8);
        if (has_text_at(header, 4, type)) return true;
        if (has_text_at(header, 4, end)) return false;
    }
}

void check(int status) {
    if (status == SPNG_IO_EOF) throw TruncatedImage();
    if (status != 0)
        throw ContentError(fmt::format("the PNG is damaged: {}", spng_strerror(status)));
}

}  // namespace

bool png_has_alpha(FileBytes file) {
    constexpr std::uint64_t alpha_bit = 4;
    return (big_endian(file, 25, 1) & alpha_bit) != 0 || has_chunk(file, "tRNS", "IDAT");
}

TextureContent decode_png(FileBytes file) {
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> png(spng_ctx_new(0), spng_ctx_free);
    if (!png) throw std::bad_alloc();
    check(spng_set_png_buffer(png.get(), file.data(), file.size()));
    spng_ihdr header{};
    check(spng_get_ihdr(png.get(), &header));
    check_size(header.width, header.height, file, densest_packing);
    if (!has_chunk(file, "IDAT", "IEND")) throw ContentError("the PNG has no pixel data");

    const bool wide = header.bit_depth == 16;
    TextureContent picture =
        make_picture(wide ? PixelFormat::rgba16 : PixelFormat::rgba8, header.width, header.height);
    Bytes& texels = picture.mips.front();
    check(spng_decode_image(png.get(), texels.data(), texels.size(),
                            wide ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
    return picture;
}

}  // namespace galley::pipeline::image
