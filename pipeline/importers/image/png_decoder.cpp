#include "image_file.hpp"
#include "png_rows.hpp"

#include <fmt/core.h>
#include <libdeflate.h>
#include <spng.h>

#include <array>
#include <memory>
#include <new>
#include <vector>

namespace galley::pipeline::image {

namespace {

/// Deflate packs at most 1032 bytes into one, and a byte holds at most 8 texels.
constexpr std::uint64_t densest_png = 1032 * 8;

/// A length, a type, the data and a checksum.
class Chunk {
public:
    /// The first one.
    explicit Chunk(FileBytes file) : Chunk(file, 8) {}

    [[nodiscard]] bool is(std::string_view type) const { return has_text_at(rest_, 4, type); }
    [[nodiscard]] FileBytes data() const { return slice(rest_, 8, size_); }
    [[nodiscard]] Chunk next() const { return {rest_, overhead + size_}; }

    [[nodiscard]] bool checksum_holds() const {
        return big_endian(rest_, 8 + size_, 4) == libdeflate_crc32(0, &rest_[4], 4 + size_);
    }

private:
    static constexpr std::uint64_t overhead = 12;

    Chunk(FileBytes bytes, std::uint64_t at)
        : size_(big_endian(slice(bytes, at, overhead), 0, 4)), rest_(bytes.subspan(at)) {}

    std::uint64_t size_;
    FileBytes rest_;
};

bool has_transparency_chunk(FileBytes file) {
    Chunk chunk(file);
    while (!chunk.is("tRNS") && !chunk.is("IDAT")) chunk = chunk.next();
    return chunk.is("tRNS");
}

/// Walks to the file's last chunk, which spng would not miss if it were cut off.
std::vector<Chunk> find_pixel_chunks(FileBytes file) {
    std::vector<Chunk> chunks;
    for (Chunk chunk(file); !chunk.is("IEND"); chunk = chunk.next()) {
        if (chunk.is("IDAT")) chunks.push_back(chunk);
    }
    if (chunks.empty()) throw ContentError("the PNG has no pixel data");
    return chunks;
}

/// Leaves every unusual or damaged file to spng.
std::optional<TextureContent> decode_usual_png(FileBytes file, const spng_ihdr& header,
                                               std::span<const Chunk> pixel_chunks) {
    if (header.bit_depth != 8 || header.color_type == SPNG_COLOR_TYPE_INDEXED ||
        header.interlace_method != SPNG_INTERLACE_NONE || has_transparency_chunk(file)) {
        return std::nullopt;
    }
    Bytes stream(file.size());
    std::size_t size = 0;
    for (const Chunk& chunk : pixel_chunks) {
        if (!chunk.checksum_holds()) return std::nullopt;
        std::memcpy(&stream[size], chunk.data().data(), chunk.data().size());
        size += chunk.data().size();
    }
    constexpr std::array<std::size_t, 7> channels_by_color_type{1, 0, 3, 0, 2, 0, 4};
    return decode_png_rows(std::span(stream).first(size), header.width, header.height,
                           channels_by_color_type[header.color_type]);
}

void check(int status) {
    if (status == SPNG_IO_EOF) throw TruncatedImage();
    if (status != 0)
        throw ContentError(fmt::format("the PNG is damaged: {}", spng_strerror(status)));
}

}  // namespace

bool png_has_alpha(FileBytes file) {
    constexpr std::uint64_t alpha_bit = 4;
    return (big_endian(file, 25, 1) & alpha_bit) != 0 || has_transparency_chunk(file);
}

TextureContent decode_png(FileBytes file) {
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> png(spng_ctx_new(0), spng_ctx_free);
    if (!png) throw std::bad_alloc();
    check(spng_set_png_buffer(png.get(), file.data(), file.size()));
    spng_ihdr header{};
    check(spng_get_ihdr(png.get(), &header));
    check_size(header.width, header.height, file, densest_png);
    if (auto picture = decode_usual_png(file, header, find_pixel_chunks(file)))
        return std::move(*picture);

    const bool wide = header.bit_depth == 16;
    TextureContent picture =
        make_picture(wide ? PixelFormat::rgba16 : PixelFormat::rgba8, header.width, header.height);
    Bytes& texels = picture.mips.front();
    check(spng_decode_image(png.get(), texels.data(), texels.size(),
                            wide ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
    return picture;
}

}  // namespace galley::pipeline::image
