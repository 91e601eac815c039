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

/// Which of `types` the first chunk of one of them has. Throws if the file ends before it.
std::string_view first_chunk_among(FileBytes file, std::initializer_list<std::string_view> types) {
    for (std::uint64_t at = first_chunk;; at += chunk_overhead + big_endian(file, at, 4)) {
        const FileBytes start = slice(file, at, chunk_overhead);
        for (const std::string_view type : types) {
            if (has_text_at(start, 4, type)) return type;
        }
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
    return (big_endian(file, 25, 1) & alpha_bit) != 0 ||
           first_chunk_among(file, {"tRNS", "IDAT"}) == "tRNS";
}

TextureContent decode_png(FileBytes file) {
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> png(spng_ctx_new(0), spng_ctx_free);
    if (!png) throw std::bad_alloc();
    check(spng_set_png_buffer(png.get(), file.data(), file.size()));
    spng_ihdr header{};
    check(spng_get_ihdr(png.get(), &header));
    check_size(header.width, header.height, file, densest_packing);
    // spng stops at the last row, and would not see that the rest of the file is missing.
    first_chunk_among(file, {"IEND"});

    const bool wide = header.bit_depth == 16;
    TextureContent picture =
        make_picture(wide ? PixelFormat::rgba16 : PixelFormat::rgba8, header.width, header.height);
    Bytes& texels = picture.mips.front();
    check(spng_decode_image(png.get(), texels.data(), texels.size(),
                            wide ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
    return picture;
}

}  // namespace galley::pipeline::image
