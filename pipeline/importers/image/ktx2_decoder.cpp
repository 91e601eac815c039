#include "inflate.hpp"
#include "ktx2_layout.hpp"
#include "stored_formats.hpp"

#include <fmt/core.h>
#include <zstd.h>

#include <algorithm>
#include <vector>

namespace galley::pipeline::image {

namespace {

using ktx2::Supercompression;

CodedFormat coded_format(const ktx2::Header& header) {
    if (header.vulkan_format == 0 || header.supercompression == Supercompression::basis_lz) {
        throw ContentError(
            "the KTX2 holds Basis Universal data, which galley does not read; use the source "
            "image");
    }
    if (const auto coded = find_stored_format(&FormatCodes::vulkan, header.vulkan_format))
        return *coded;
    throw ContentError(
        fmt::format("the KTX2 has VkFormat {}, which galley does not read", header.vulkan_format));
}

/// The most bytes that one stored byte can stand for.
std::uint64_t densest_ktx2(Supercompression scheme) {
    if (scheme == Supercompression::none) return 1;
    if (scheme == Supercompression::zlib) return 1032;
    if (scheme == Supercompression::zstd) return ZSTD_BLOCKSIZE_MAX / 4;
    throw ContentError("the KTX2 has a supercompression scheme that galley does not read");
}

Bytes inflate(Supercompression scheme, FileBytes stored, std::size_t size) {
    Bytes level(size);
    const bool whole =
        scheme == Supercompression::zlib
            ? inflate_zlib(stored, level)
            : ZSTD_decompress(level.data(), size, stored.data(), stored.size()) == size;
    if (!whole) throw ContentError("the KTX2's compressed data is damaged");
    return level;
}

void check_orientation(const ktx2::Header& header, FileBytes file) {
    using namespace std::string_view_literals;
    const FileBytes keys = slice(file, header.keys_offset, header.keys_size);
    const std::string_view text(reinterpret_cast<const char*>(keys.data()), keys.size());
    if (text.contains("KTXorientation\0ru"sv)) {
        throw ContentError("the KTX2's rows run from the bottom; save it with a top-left origin");
    }
}

}  // namespace

bool ktx2_has_alpha(FileBytes file) {
    return coded_format(read_struct<ktx2::Header>(file, 0)).stored.has_alpha();
}

TextureContent decode_ktx2(FileBytes file) {
    const auto header = read_struct<ktx2::Header>(file, 0);
    const CodedFormat coded = coded_format(header);
    const StoredFormat& stored = coded.stored;
    if (header.depth > 1)
        throw ContentError("the KTX2 is a volume texture, which galley does not cook");
    check_orientation(header, file);
    const bool premultiplied =
        header.descriptor_size >= sizeof(ktx2::Descriptor) &&
        (read_struct<ktx2::Descriptor>(file, header.descriptor_offset).flags &
         ktx2::premultiplied_flag) != 0;
    const TextureDescription shape{.format = stored.format,
                                   .width = header.width,
                                   .height = std::max(header.height, 1U),
                                   .mips = std::max(header.levels, 1U),
                                   .faces = header.faces,
                                   .layers = std::max(header.layers, 1U),
                                   .srgb = coded.srgb,
                                   .premultiplied = premultiplied};
    check_shape(shape);

    const auto level_size = [&](std::uint32_t mip) {
        return stored.image_size(shape, mip) * shape.images();
    };
    std::vector<FileBytes> levels(shape.mips);
    for (std::uint32_t mip = 0; mip < shape.mips; ++mip) {
        const auto level =
            read_struct<ktx2::Level>(file, sizeof header + mip * sizeof(ktx2::Level));
        levels[mip] = slice(file, level.offset, level.stored_size);
        if (level_size(mip) > level.stored_size * densest_ktx2(header.supercompression)) {
            throw ContentError(fmt::format("the KTX2's mip {} is too short for its size", mip));
        }
    }

    TextureContent texture(shape);
    texture.ready_for_device = header.levels != 0;
    for (std::uint32_t mip = 0; mip < shape.mips; ++mip) {
        if (header.supercompression == Supercompression::none) {
            unpack_texels(stored, levels[mip].first(level_size(mip)), texture.mips[mip]);
        } else {
            unpack_texels(stored, inflate(header.supercompression, levels[mip], level_size(mip)),
                          texture.mips[mip]);
        }
    }
    return texture;
}

}  // namespace galley::pipeline::image
