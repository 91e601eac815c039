#include "dds_layout.hpp"
#include "stored_formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace galley::pipeline::image {

namespace {

using format::make_tag;
using format::Tag;

struct OldFormat {
    Tag four_cc;
    std::uint32_t dxgi_format;
    bool premultiplied = false;
};

/// The numbers are Direct3D 9's formats, which stand in the place of four characters.
constexpr auto old_formats = std::to_array<OldFormat>({
    {make_tag("DXT1"), 71},
    {make_tag("DXT2"), 74, true},
    {make_tag("DXT3"), 74},
    {make_tag("DXT4"), 77, true},
    {make_tag("DXT5"), 77},
    {make_tag("ATI1"), 80},
    {make_tag("BC4U"), 80},
    {make_tag("BC4S"), 81},
    {make_tag("ATI2"), 83},
    {make_tag("BC5U"), 83},
    {make_tag("BC5S"), 84},
    {Tag{36}, 11},
    {Tag{111}, 54},
    {Tag{112}, 34},
    {Tag{113}, 10},
    {Tag{114}, 41},
    {Tag{115}, 16},
    {Tag{116}, 2},
});

struct Headers {
    dds::Header basic;
    /// Made up from the basic header where the file has none.
    dds::ExtendedHeader extended;
    std::size_t size = sizeof(dds::Header);
};

Headers read_headers(FileBytes file) {
    Headers headers{read_struct<dds::Header>(file, 0), {}};
    if ((headers.basic.format_flags & dds::has_four_cc) == 0) return headers;
    if (headers.basic.four_cc == dds::extended) {
        headers.extended = read_struct<dds::ExtendedHeader>(file, headers.size);
        headers.size += sizeof(dds::ExtendedHeader);
        return headers;
    }
    const auto* old = std::ranges::find(old_formats, headers.basic.four_cc, &OldFormat::four_cc);
    if (old == old_formats.end()) {
        throw ContentError(
            fmt::format("the DDS has the format code {:#010x}, which galley does not read",
                        static_cast<std::uint32_t>(headers.basic.four_cc)));
    }
    headers.extended.dxgi_format = old->dxgi_format;
    if (old->premultiplied) headers.extended.alpha_mode = dds::premultiplied_alpha;
    return headers;
}

StoredFormat masked_format(const dds::Header& header) {
    const std::uint32_t bits = header.bit_count;
    constexpr std::uint32_t known = dds::has_rgb | dds::has_luminance | dds::has_alpha_mask;
    if ((header.format_flags & known) == 0 || bits == 0 || bits > 32 || bits % 8 != 0) {
        throw ContentError("the DDS has a pixel format that galley does not read");
    }
    std::array<std::uint32_t, 4> masks = header.masks;
    // Pillow gives a grey image the masks of a 32-bit one.
    if ((header.format_flags & dds::has_luminance) != 0 && bits <= 16 && masks[0] >> bits != 0) {
        masks = {0xff, 0, 0, bits == 16 ? 0xff00U : 0};
    }
    std::array<BitField, 4> channels{};
    for (std::size_t i = 0; i < ((header.format_flags & dds::has_alpha_mask) != 0 ? 4 : 3); ++i) {
        const std::uint32_t mask = masks[i];
        if (mask == 0) continue;
        if (std::uint64_t{mask} >> bits != 0)
            throw ContentError("a DDS mask is wider than its pixel");
        channels[i] = {static_cast<std::uint8_t>(std::countr_zero(mask)),
                       static_cast<std::uint8_t>(std::popcount(mask))};
    }
    if ((header.format_flags & dds::has_luminance) != 0) channels[1] = channels[2] = channels[0];
    return packed_channels(bits / 8, channels);
}

StoredFormat stored_format(const Headers& headers) {
    if ((headers.basic.format_flags & dds::has_four_cc) == 0) return masked_format(headers.basic);
    const std::uint32_t code = headers.extended.dxgi_format;
    if (const auto coded = find_stored_format(&FormatCodes::dxgi, code)) return coded->stored;
    throw ContentError(fmt::format("the DDS has DXGI format {}, which galley does not read", code));
}

TextureDescription shape_of(const Headers& headers, PixelFormat format) {
    const auto& [basic, extended, size] = headers;
    if (basic.depth > 1 &&
        ((basic.caps2 & dds::is_volume) != 0 || extended.dimension == dds::volume_dimension)) {
        throw ContentError("the DDS is a volume texture, which galley does not cook");
    }
    const bool old_cube = (basic.caps2 & dds::is_cube) != 0;
    const bool cube = (extended.misc_flags & dds::misc_cube) != 0;
    if (old_cube && !cube && (basic.caps2 & dds::all_faces) != dds::all_faces) {
        throw ContentError("the DDS is a cube map that lacks some faces");
    }
    return {.format = format,
            .width = basic.width,
            .height = basic.height,
            .mips = std::max(basic.mip_count, 1U),
            .faces = cube || old_cube ? format::cube_faces : 1,
            .layers = std::max(extended.array_size, 1U),
            // Most programs that write DDS mark sRGB colour as linear, so the mark says nothing.
            .srgb = info(format).has_srgb,
            .premultiplied = (extended.alpha_mode & 7U) == dds::premultiplied_alpha};
}

}  // namespace

bool dds_has_alpha(FileBytes file) { return stored_format(read_headers(file)).has_alpha(); }

TextureContent decode_dds(FileBytes file) {
    const Headers headers = read_headers(file);
    const StoredFormat stored = stored_format(headers);
    const TextureDescription shape = shape_of(headers, stored.format);
    check_shape(shape);
    std::uint64_t chain_size = 0;
    for (std::uint32_t mip = 0; mip < shape.mips; ++mip)
        chain_size += stored.image_size(shape, mip);
    FileBytes rest = slice(file, headers.size, chain_size * shape.images());

    TextureContent texture(shape);
    texture.ready_for_device = true;
    for (std::uint32_t index = 0; index < shape.images(); ++index) {
        for (std::uint32_t mip = 0; mip < shape.mips; ++mip) {
            const std::size_t size = stored.image_size(shape, mip);
            unpack_texels(stored, rest.first(size), texture.image(mip, index));
            rest = rest.subspan(size);
        }
    }
    return texture;
}

}  // namespace galley::pipeline::image
