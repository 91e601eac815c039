#include "image_file.hpp"
#include "ktx2_layout.hpp"

#include <galley/pipeline/image_importer.hpp>
#include <galley/pipeline/limits.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace galley::pipeline {

namespace {

using namespace image;
using namespace std::string_view_literals;

struct FileKind {
    std::string_view signature;
    TextureContent (*decode)(FileBytes);
    /// Null where the kind never has alpha.
    bool (*has_alpha)(FileBytes);
};

constexpr std::array<FileKind, 8> signed_kinds{{
    {"\x89PNG", decode_png, png_has_alpha},
    {"\xff\xd8\xff", decode_jpeg, nullptr},
    {"RIFF", decode_webp, webp_has_alpha},
    {"BM", decode_bmp, bmp_has_alpha},
    {"8BPS", decode_psd, psd_has_alpha},
    {"#?", decode_radiance, nullptr},
    {"DDS ", decode_dds, dds_has_alpha},
    {ktx2::signature, decode_ktx2, ktx2_has_alpha},
}};
constexpr FileKind tga_kind{{}, decode_tga, tga_has_alpha};

struct ForeignKind {
    std::string_view signature;
    std::string_view name;
};

constexpr std::array<ForeignKind, 6> foreign_kinds{{
    {"GIF8", "a GIF"},
    {"II*\0"sv, "a TIFF"},
    {"MM\0*"sv, "a TIFF"},
    {"\x76\x2f\x31\x01", "an OpenEXR image"},
    {"\xabKTX 11", "a KTX 1 texture"},
    {"version https://git-lfs", "a Git LFS pointer"},
}};

const FileKind* kind_of(FileBytes file) {
    for (const FileKind& kind : signed_kinds) {
        if (has_text_at(file, 0, kind.signature)) return &kind;
    }
    return looks_like_tga(file) ? &tga_kind : nullptr;
}

std::string_view describe_foreign(FileBytes file) {
    for (const ForeignKind& kind : foreign_kinds) {
        if (has_text_at(file, 0, kind.signature)) return kind.name;
    }
    return file.empty() ? "empty" : "of no known kind";
}

bool header_has_alpha(FileBytes file) {
    const FileKind* kind = kind_of(file);
    return kind != nullptr && kind->has_alpha != nullptr && kind->has_alpha(file);
}

Bytes read_within_limit(const SourceFile& file) {
    if (file.size() > limits::whole_file_bytes) {
        throw ContentError("the file is past the limit of 4 GiB for an image");
    }
    return file.read_all();
}

}  // namespace

TextureContent decode_image_file(std::span<const std::byte> file) {
    if (const FileKind* kind = kind_of(file)) return kind->decode(file);
    throw ContentError(fmt::format("the file is {}; galley reads the images {}",
                                   describe_foreign(file), ImageImporter::help));
}

TextureContent ImageImporter::import(const SourceFile& file, const Settings& /*settings*/,
                                     BuildContext& /*context*/) {
    return decode_image_file(read_within_limit(file));
}

bool image_has_alpha(std::span<const std::byte> file) {
    try {
        return header_has_alpha(file);
    } catch (const ContentError&) {
        return false;  // The image's own cook reports the fault.
    }
}

std::string HasAlphaQuestion::answer(const SourceFile& file) {
    constexpr std::uint64_t usual_header = 16384;
    Bytes start(std::min(file.size(), usual_header));
    file.read(0, start);
    try {
        return header_has_alpha(start) ? "yes" : "no";
    } catch (const ContentError&) {
        return image_has_alpha(read_within_limit(file)) ? "yes" : "no";
    }
}

}  // namespace galley::pipeline
