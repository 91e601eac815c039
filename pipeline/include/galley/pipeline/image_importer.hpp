#pragma once

#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/texture_content.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace galley::pipeline {

/// Reads an image file. Its content decides the format, whatever its extension.
struct ImageImporter {
    static constexpr std::string_view name = "image";
    static constexpr std::string_view help = "PNG, JPEG, TGA, BMP, WebP, PSD, HDR, DDS and KTX2";
    static constexpr std::uint32_t version = 1;
    static constexpr std::array<std::string_view, 10> extensions{
        ".png", ".jpg", ".jpeg", ".tga", ".bmp", ".webp", ".psd", ".hdr", ".dds", ".ktx2"};
    static constexpr std::string_view default_processor = "texture";
    using Settings = NoSettings;

    static TextureContent import(const SourceFile& file, const Settings& settings,
                                 BuildContext& context);

    /// Of the libraries behind the lossy formats, whose pixels may change with them.
    static std::string jpeg_version();
    static std::string webp_version();
};

/// Decodes the bytes of an image file. Throws ContentError.
TextureContent decode_image_file(std::span<const std::byte> file);

/// Whether an image file's header declares an alpha channel. False for what is not an image.
bool image_has_alpha(std::span<const std::byte> file);

/// `image_has_alpha` for `BuildContext::ask`.
struct HasAlphaQuestion {
    static constexpr std::string_view name = "has_alpha";
    static constexpr std::uint32_t version = 1;

    /// "yes" or "no".
    static std::string answer(const SourceFile& file);
};

}  // namespace galley::pipeline
