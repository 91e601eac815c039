// A TGA is a header, a name, a palette and the pixels, which may be coded as runs.
#include "bitmap_rows.hpp"

#include <algorithm>

namespace galley::pipeline::image {

namespace {

/// A run makes at most 128 pixels from 2 bytes.
constexpr std::uint64_t densest_tga = 64;

struct TgaHeader {
    enum class Kind : std::uint8_t { paletted = 1, color, grey };
    static constexpr std::size_t size = 18;

    std::uint32_t name_size;
    std::uint32_t has_palette;
    Kind kind;
    bool has_runs;
    std::uint32_t first_entry;
    std::uint32_t entries;
    std::uint32_t entry_bits;
    std::uint32_t width;
    std::uint32_t height;
    std::uint32_t pixel_bits;
    std::uint32_t descriptor;

    explicit TgaHeader(FileBytes file)
        : name_size(little_endian(file, 0, 1)),
          has_palette(little_endian(file, 1, 1)),
          kind(static_cast<Kind>(little_endian(file, 2, 1) & ~8U)),
          has_runs((little_endian(file, 2, 1) & 8U) != 0),
          first_entry(little_endian(file, 3, 2)),
          entries(little_endian(file, 5, 2)),
          entry_bits(little_endian(file, 7, 1)),
          width(little_endian(file, 12, 2)),
          height(little_endian(file, 14, 2)),
          pixel_bits(little_endian(file, 16, 1)),
          descriptor(little_endian(file, 17, 1)) {}

    [[nodiscard]] bool declares_alpha() const { return (descriptor & 15U) != 0; }
    [[nodiscard]] bool from_right() const { return (descriptor & 16U) != 0; }
    [[nodiscard]] bool from_bottom() const { return (descriptor & 32U) == 0; }
    [[nodiscard]] std::uint32_t color_bits() const {
        return kind == Kind::paletted ? entry_bits : pixel_bits;
    }

    /// Of a pixel, or of a palette's entry.
    [[nodiscard]] BitmapLayout color_layout() const {
        const std::uint32_t bits = color_bits();
        if (bits == 8) return {8, {{{0, 8}, {0, 8}, {0, 8}}}};
        if (bits == 16 && kind == Kind::grey) return {16, {{{0, 8}, {0, 8}, {0, 8}, {8, 8}}}};
        return bgr_layout(std::max(bits, 16U), bits == 32 || (bits == 16 && declares_alpha()));
    }
};

/// A run may go on into the next row.
Bytes expand_runs(FileBytes packed, std::size_t pixels, std::size_t pixel_size) {
    Bytes plain(pixels * pixel_size);
    for (std::span<std::byte> rest = plain; !rest.empty();) {
        const std::size_t code = little_endian(packed, 0, 1);
        const bool repeats = code >= 128;
        const std::size_t size = std::min((code % 128 + 1) * pixel_size, rest.size());
        const FileBytes stored = slice(packed, 1, repeats ? pixel_size : size);
        std::copy(stored.begin(), stored.end(), rest.begin());
        for (std::size_t i = stored.size(); i < size; ++i) rest[i] = rest[i - pixel_size];
        rest = rest.subspan(size);
        packed = packed.subspan(1 + stored.size());
    }
    return plain;
}

}  // namespace

bool looks_like_tga(FileBytes file) {
    if (file.size() < TgaHeader::size) return false;
    const TgaHeader header(file);
    const std::uint32_t bits = header.color_bits();
    return header.has_palette <= 1 && header.kind >= TgaHeader::Kind::paletted &&
           header.kind <= TgaHeader::Kind::grey &&
           (bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32);
}

bool tga_has_alpha(FileBytes file) { return TgaHeader(file).color_layout().channels[3].bits != 0; }

TextureContent decode_tga(FileBytes file) {
    const TgaHeader header(file);
    check_size(header.width, header.height, file, densest_tga);
    const std::size_t palette_start = TgaHeader::size + header.name_size;
    const FileBytes palette =
        slice(file, palette_start,
              std::size_t{header.has_palette} * header.entries * ((header.entry_bits + 7) / 8));

    BitmapLayout layout = header.color_layout();
    const std::uint32_t alpha_bits = layout.channels[3].bits;
    if (header.kind == TgaHeader::Kind::paletted) {
        if (palette.empty() || (header.pixel_bits != 8 && header.pixel_bits != 16)) {
            throw ContentError("the TGA needs a palette, and indices of 8 or 16 bits");
        }
        layout = {.bits = header.pixel_bits,
                  .palette = unpack_palette(layout, palette, header.entries)};
        layout.palette.insert(layout.palette.begin(), header.first_entry, {0, 0, 0, 255});
    }

    FileBytes pixels = file.subspan(palette_start + palette.size());
    Bytes expanded;
    if (header.has_runs) {
        expanded = expand_runs(pixels, std::size_t{header.width} * header.height, layout.bits / 8);
        pixels = expanded;
    }
    TextureContent picture =
        unpack_bitmap(layout, {pixels, header.width, header.height, layout.row_size(header.width),
                               header.from_bottom(), header.from_right()});
    // The spare bit of 16 is often declared and never set.
    if (alpha_bits == 1 || !header.declares_alpha()) make_opaque_if_alpha_is_blank(picture);
    return picture;
}

}  // namespace galley::pipeline::image
