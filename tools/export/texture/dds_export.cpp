#include "append.hpp"
#include "texture_export.hpp"

#include <importers/image/dds_layout.hpp>
#include <importers/image/gpu_format_codes.hpp>

#include <fmt/core.h>

#include <stdexcept>

namespace galley::exporting {

namespace {

namespace dds = pipeline::image::dds;
using format::make_tag;
using format::PixelFormat;
using format::TextureDescription;

/// More programs read the old codes than the extended header, so they are used where they will do.
format::Tag four_cc(const TextureDescription& shape) {
    if (shape.layers > 1 || shape.premultiplied) return dds::extended;
    switch (shape.format) {
        case PixelFormat::bc1: return make_tag("DXT1");
        case PixelFormat::bc2: return make_tag("DXT3");
        case PixelFormat::bc3: return make_tag("DXT5");
        case PixelFormat::bc4: return make_tag("ATI1");
        default: return dds::extended;
    }
}

dds::Header make_header(const TextureDescription& shape) {
    const bool compressed = info(shape.format).block_side > 1;
    dds::Header header;
    header.flags = dds::required_flags | dds::has_mip_count |
                   (compressed ? dds::has_linear_size : dds::has_pitch);
    header.height = shape.height;
    header.width = shape.width;
    header.pitch_or_linear_size =
        format::image_size(shape.format, shape.width, compressed ? shape.height : 1);
    header.mip_count = shape.mips;
    header.format_flags = dds::has_four_cc;
    header.four_cc = four_cc(shape);
    header.caps = dds::is_texture;
    if (shape.mips > 1) header.caps |= dds::is_complex | dds::is_mipmapped;
    if (shape.faces > 1) {
        header.caps |= dds::is_complex;
        header.caps2 = dds::is_cube | dds::all_faces;
    }
    return header;
}

}  // namespace

std::string texture_to_dds(const TextureData& texture) {
    const TextureDescription& shape = texture.description;
    const std::uint32_t code = pipeline::image::codes_of(shape.format).dxgi.choose(shape.srgb);
    if (code == 0) {
        throw std::runtime_error(
            fmt::format("DDS cannot hold {}; export .ktx2 or .png", info(shape.format).name));
    }
    std::string file;
    const dds::Header header = make_header(shape);
    append_struct(file, header);
    if (header.four_cc == dds::extended) {
        append_struct(file, dds::ExtendedHeader{
                                .dxgi_format = code,
                                .misc_flags = shape.faces > 1 ? dds::misc_cube : 0,
                                .array_size = shape.layers,
                                .alpha_mode = shape.premultiplied ? dds::premultiplied_alpha : 0});
    }
    for (std::uint32_t index = 0; index < shape.images(); ++index) {
        for (std::uint32_t mip = 0; mip < shape.mips; ++mip) {
            append_all(file, texture.mips[mip].subspan(index * shape.image_size(mip),
                                                       shape.image_size(mip)));
        }
    }
    return file;
}

}  // namespace galley::exporting
