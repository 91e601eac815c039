// A texture: its shape, its pixel format and one block of data for each mip. See docs/textures.md.
#pragma once

#include <galley/format/block.hpp>
#include <galley/format/container.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace galley::format {

/// All integer formats are unsigned and normalised. Any bytes are valid texels in each.
enum class PixelFormat : std::uint8_t {
    rgba8,
    rgba16,
    rgba16f,
    /// With its one bit of alpha.
    bc1,
    bc2,
    bc3,
    /// One channel, which stands for grey: a device samples it as (r, r, r, 1).
    bc4,
    bc5,
    bc6h,
    bc6h_signed,
    bc7,
    /// ASTC is its LDR profile.
    astc4x4,
    astc6x6,
    astc8x8,
    /// For data that a shader fetches without filtering.
    rgba32f,
};
constexpr bool is_known(PixelFormat value) noexcept { return value <= PixelFormat::rgba32f; }

enum class FormatFamily : std::uint8_t { uncompressed, bc, astc };

struct PixelFormatInfo {
    std::string_view name;
    FormatFamily family;
    /// Texels along each side of a block; 1 if uncompressed.
    std::uint32_t block_side;
    std::uint32_t block_bytes;
    /// Whether devices have an sRGB form of it.
    bool has_srgb;
};

/// In the order of `PixelFormat`.
inline constexpr std::array<PixelFormatInfo, 15> pixel_formats{{
    {"rgba8", FormatFamily::uncompressed, 1, 4, true},
    {"rgba16", FormatFamily::uncompressed, 1, 8, false},
    {"rgba16f", FormatFamily::uncompressed, 1, 8, false},
    {"bc1", FormatFamily::bc, 4, 8, true},
    {"bc2", FormatFamily::bc, 4, 16, true},
    {"bc3", FormatFamily::bc, 4, 16, true},
    {"bc4", FormatFamily::bc, 4, 8, false},
    {"bc5", FormatFamily::bc, 4, 16, false},
    {"bc6h", FormatFamily::bc, 4, 16, false},
    {"bc6h_signed", FormatFamily::bc, 4, 16, false},
    {"bc7", FormatFamily::bc, 4, 16, true},
    {"astc4x4", FormatFamily::astc, 4, 16, true},
    {"astc6x6", FormatFamily::astc, 6, 16, true},
    {"astc8x8", FormatFamily::astc, 8, 16, true},
    {"rgba32f", FormatFamily::uncompressed, 1, 16, false},
}};

constexpr const PixelFormatInfo& info(PixelFormat format) noexcept {
    return pixel_formats[static_cast<std::size_t>(format)];
}

/// How many blocks cover `texels` along one side.
constexpr std::uint32_t blocks_across(PixelFormat format, std::uint32_t texels) noexcept {
    return (texels + info(format).block_side - 1) / info(format).block_side;
}

/// Bytes in one picture: rows of blocks from the top, with no padding.
constexpr std::uint64_t image_size(PixelFormat format, std::uint32_t width,
                                   std::uint32_t height) noexcept {
    return std::uint64_t{blocks_across(format, width)} * blocks_across(format, height) *
           info(format).block_bytes;
}

/// The length of a mip chain that ends at 1x1.
constexpr std::uint32_t full_mip_count(std::uint32_t width, std::uint32_t height) noexcept {
    return static_cast<std::uint32_t>(std::bit_width(std::max(width, height)));
}

inline constexpr std::uint32_t max_texture_side = 16384;
inline constexpr std::uint32_t max_texture_layers = 2048;
inline constexpr std::uint32_t cube_faces = 6;

/// All that a device needs to make a texture.
struct TextureDescription {
    PixelFormat format = PixelFormat::rgba8;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    /// May stop short of 1x1.
    std::uint32_t mips = 1;
    /// 1, or `cube_faces` in the order +X, -X, +Y, -Y, +Z, -Z.
    std::uint32_t faces = 1;
    /// More than 1 makes an array.
    std::uint32_t layers = 1;
    /// Red, green and blue carry the sRGB curve.
    bool srgb = false;
    /// Red, green and blue are colour in linear light, as in an HDR image, and not other data.
    bool linear_color = false;
    /// Colour was multiplied by alpha, in linear light.
    bool premultiplied = false;
    /// Red and green hold a unit vector's X and Y as `v * 0.5 + 0.5`. Blue may be missing, so a
    /// shader works out Z.
    bool normal_map = false;

    [[nodiscard]] constexpr std::uint32_t mip_width(std::uint32_t mip) const noexcept {
        return std::max(width >> mip, 1U);
    }
    [[nodiscard]] constexpr std::uint32_t mip_height(std::uint32_t mip) const noexcept {
        return std::max(height >> mip, 1U);
    }
    /// Pictures in each mip. That of a layer and a face is number `layer * faces + face`.
    [[nodiscard]] constexpr std::uint32_t images() const noexcept { return layers * faces; }
    /// Bytes in one picture of a mip.
    [[nodiscard]] constexpr std::uint64_t image_size(std::uint32_t mip) const noexcept {
        return format::image_size(format, mip_width(mip), mip_height(mip));
    }
    /// Bytes in all the pictures of a mip.
    [[nodiscard]] constexpr std::uint64_t mip_size(std::uint32_t mip) const noexcept {
        return image_size(mip) * images();
    }

    /// The texture that is left without its `count` largest mips. The smallest always stays.
    [[nodiscard]] constexpr TextureDescription without_top_mips(
        std::uint32_t count) const noexcept {
        count = std::min(count, mips - 1);
        TextureDescription smaller = *this;
        smaller.width = mip_width(count);
        smaller.height = mip_height(count);
        smaller.mips = mips - count;
        return smaller;
    }

    /// The other methods expect this to hold.
    [[nodiscard]] constexpr bool is_valid() const noexcept {
        return is_known(format) && width >= 1 && width <= max_texture_side && height >= 1 &&
               height <= max_texture_side && mips >= 1 && mips <= full_mip_count(width, height) &&
               (faces == 1 || (faces == cube_faces && width == height)) && layers >= 1 &&
               layers <= max_texture_layers && (!srgb || info(format).has_srgb);
    }

    bool operator==(const TextureDescription&) const = default;
    void serialize(auto& archive) {
        archive(format, width, height, mips, faces, layers, srgb, linear_color, premultiplied,
                normal_map);
    }
};

/// The whole of a `texture_kind` asset.
struct TextureSection {
    static constexpr Tag tag = make_tag("TEXR");
    TextureDescription description;
    /// From the largest. Each holds its mip's pictures in order and shares no chunk with another,
    /// so a load can skip the first few. The codec is `none`, and an element is one format block.
    std::span<const Block> mips;

    /// Whether the description is valid and each block has the size that it implies.
    [[nodiscard]] constexpr bool is_valid() const noexcept {
        if (!description.is_valid() || mips.size() != description.mips) return false;
        for (std::uint32_t mip = 0; mip < description.mips; ++mip) {
            const Block& block = mips[mip];
            if (block.codec != Codec::none ||
                block.element_size != info(description.format).block_bytes ||
                block.size() != description.mip_size(mip)) {
                return false;
            }
        }
        return true;
    }

    void serialize(auto& archive) { archive(description, mips); }
};

}  // namespace galley::format
