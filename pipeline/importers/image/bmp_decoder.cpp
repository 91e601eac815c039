// A BMP is 14 bytes, a header that states its own size, perhaps masks and a palette, and the
// pixels.
#include "bitmap_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace galley::pipeline::image {

namespace {

/// A run makes 255 pixels from 2 bytes, and the ends of rows may be left out.
constexpr std::uint64_t densest_bmp = 1024;
constexpr std::uint64_t header_start = 14;
constexpr std::uint64_t masks_start = 54;

enum class Compression : std::uint8_t { none, runs_of_8, runs_of_4, masks, masks_with_alpha = 6 };

struct Header {
    std::uint64_t pixels_start;
    std::uint64_t size;
    std::int64_t width = 0;
    /// Negative if rows run from the top.
    std::int64_t height = 0;
    std::uint32_t bits = 0;
    Compression compression = Compression::none;
    /// 0 for as many as `bits` can index.
    std::uint64_t colors = 0;

    explicit Header(FileBytes file)
        : pixels_start(little_endian(file, 10, 4)), size(little_endian(file, header_start, 4)) {
        if (!is_oldest() && (size < 16 || size > 124))
            throw ContentError("the BMP's header is damaged");
        const auto field = [&](std::uint64_t offset, std::size_t bytes) {
            return offset + bytes <= size ? little_endian(file, header_start + offset, bytes) : 0;
        };
        width = static_cast<std::int32_t>(is_oldest() ? field(4, 2) : field(4, 4));
        height = static_cast<std::int32_t>(is_oldest() ? field(6, 2) : field(8, 4));
        bits = static_cast<std::uint32_t>(field(is_oldest() ? 10 : 14, 2));
        compression = static_cast<Compression>(std::min<std::uint64_t>(field(16, 4), 255));
        colors = field(32, 4);
        if (!is_known()) {
            throw ContentError(
                fmt::format("the BMP has {} bits and compression {}, which galley does not read",
                            bits, field(16, 4)));
        }
    }

    /// OS/2's first, with 16-bit sizes and three bytes for each colour of the palette.
    [[nodiscard]] bool is_oldest() const { return size == 12; }
    [[nodiscard]] bool has_masks() const { return compression >= Compression::masks; }
    [[nodiscard]] bool has_runs() const { return compression != Compression::none && !has_masks(); }
    [[nodiscard]] std::size_t mask_count() const {
        if (!has_masks()) return 0;
        return size >= 56 || compression == Compression::masks_with_alpha ? 4 : 3;
    }

private:
    [[nodiscard]] bool is_known() const {
        switch (compression) {
            case Compression::none: return bits == 24 || (bits <= 32 && std::has_single_bit(bits));
            case Compression::runs_of_8: return bits == 8;
            case Compression::runs_of_4: return bits == 4;
            case Compression::masks:
            case Compression::masks_with_alpha: return bits == 16 || bits == 24 || bits == 32;
        }
        return false;
    }
};

BitmapLayout color_layout(const Header& header, FileBytes file) {
    if (!header.has_masks()) return bgr_layout(header.bits, header.bits == 32);
    BitmapLayout layout{header.bits};
    for (std::size_t i = 0; i < header.mask_count(); ++i) {
        const std::uint64_t mask =
            little_endian(file, masks_start + 4 * i, 4) % (std::uint64_t{1} << header.bits);
        if (mask == 0) continue;
        layout.channels[i] = {static_cast<std::uint8_t>(std::countr_zero(mask)),
                              static_cast<std::uint8_t>(std::popcount(mask))};
    }
    return layout;
}

/// One byte for each index, from runs, literal stretches and skips. What is skipped has index 0.
class RunExpander {
public:
    RunExpander(std::uint32_t bits, std::size_t width, std::size_t height)
        : bits_(bits), width_(width), height_(height), indices_(width * height, std::byte{0}) {}

    Bytes expand(FileBytes packed) && {
        enum Escape : std::uint8_t { end_of_row, end_of_picture, skip };
        const auto take = [&](std::size_t size) {
            const FileBytes taken = slice(packed, 0, size);
            packed = packed.subspan(size);
            return taken;
        };
        while (y_ < height_ && (y_ + 1 < height_ || x_ < width_)) {
            const auto count = std::to_integer<std::size_t>(take(1)[0]);
            const FileBytes value = take(1);
            const auto escape = std::to_integer<std::size_t>(value[0]);
            if (count != 0) {
                put(count, value);
            } else if (escape == end_of_picture) {
                break;
            } else if (escape == end_of_row) {
                x_ = 0;
                ++y_;
            } else if (escape == skip) {
                x_ += std::to_integer<std::size_t>(take(1)[0]);
                y_ += std::to_integer<std::size_t>(take(1)[0]);
            } else {
                put(escape, take((escape * bits_ + 15) / 16 * 2));
            }
        }
        return std::move(indices_);
    }

private:
    /// `stored` repeats as needed. Some programs code a row's padding too, which is dropped.
    void put(std::size_t count, FileBytes stored) {
        for (std::size_t i = 0; i < count && x_ + i < width_; ++i) {
            const std::byte byte = stored[stored.size() == 1 ? 0 : i * bits_ / 8];
            const std::byte half = i % 2 == 0 ? byte >> 4 : byte & std::byte{15};
            indices_[y_ * width_ + x_ + i] = bits_ == 8 ? byte : half;
        }
        x_ += count;
    }

    std::uint32_t bits_;
    std::size_t width_;
    std::size_t height_;
    Bytes indices_;
    std::size_t x_ = 0;
    std::size_t y_ = 0;
};

}  // namespace

bool bmp_has_alpha(FileBytes file) {
    const Header header(file);
    return header.bits > 8 && color_layout(header, file).channels[3].bits != 0;
}

TextureContent decode_bmp(FileBytes file) {
    const Header header(file);
    const auto width = static_cast<std::uint32_t>(std::abs(header.width));
    const auto height = static_cast<std::uint32_t>(std::abs(header.height));
    check_size(width, height, file, densest_bmp);

    std::uint64_t end = header_start + header.size;
    if (header.has_masks()) end = std::max(end, masks_start + 4 * header.mask_count());
    BitmapLayout layout{header.bits};
    if (header.bits > 8) {
        layout = color_layout(header, file);
    } else {
        const std::uint32_t entry_size = header.is_oldest() ? 3 : 4;
        std::uint64_t count = std::uint64_t{1} << header.bits;
        if (header.colors != 0) count = std::min(count, header.colors);
        if (header.pixels_start >= end + entry_size) {
            count = std::min(count, (header.pixels_start - end) / entry_size);
        }
        layout.palette = unpack_palette(bgr_layout(8 * entry_size, false),
                                        slice(file, end, count * entry_size), count);
        end += count * entry_size;
    }

    // Some programs leave the palette out of the pixels' offset.
    const FileBytes before = slice(file, 0, std::max(end, header.pixels_start));
    BitmapRows rows{file.subspan(before.size()), width, height,
                    (layout.row_size(width) + 3) / 4 * 4, header.height > 0};
    Bytes expanded;
    if (header.has_runs()) {
        expanded = RunExpander(header.bits, width, height).expand(rows.bytes);
        rows.bytes = expanded;
        rows.stride = width;
        layout.bits = 8;
    }
    TextureContent picture = unpack_bitmap(std::move(layout), rows);
    if (!header.has_masks()) make_opaque_if_alpha_is_blank(picture);
    return picture;
}

}  // namespace galley::pipeline::image
