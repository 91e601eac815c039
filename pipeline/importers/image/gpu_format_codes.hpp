// The numbers by which DDS (DXGI_FORMAT) and KTX2 (VkFormat) name each `PixelFormat`.
#pragma once

#include <galley/format/texture.hpp>

#include <array>
#include <cstdint>

namespace galley::pipeline::image {

/// 0 where the container has no such format.
struct FormatCode {
    std::uint32_t linear = 0;
    std::uint32_t srgb = 0;

    [[nodiscard]] constexpr std::uint32_t choose(bool is_srgb) const {
        return is_srgb ? srgb : linear;
    }
    [[nodiscard]] constexpr bool matches(std::uint64_t code) const {
        return code != 0 && (code == linear || code == srgb);
    }
};

struct FormatCodes {
    FormatCode dxgi;
    FormatCode vulkan;
};

/// In the order of `PixelFormat`.
inline constexpr std::array<FormatCodes, format::pixel_formats.size()> format_codes{{
    {{28, 29}, {37, 43}},    // rgba8
    {{11}, {91}},            // rgba16
    {{10}, {97}},            // rgba16f
    {{71, 72}, {133, 134}},  // bc1
    {{74, 75}, {135, 136}},  // bc2
    {{77, 78}, {137, 138}},  // bc3
    {{80}, {139}},           // bc4
    {{83}, {141}},           // bc5
    {{95}, {143}},           // bc6h
    {{96}, {144}},           // bc6h_signed
    {{98, 99}, {145, 146}},  // bc7
    {{}, {157, 158}},        // astc4x4
    {{}, {165, 166}},        // astc6x6
    {{}, {171, 172}},        // astc8x8
    {{2}, {109}},            // rgba32f
}};

constexpr const FormatCodes& codes_of(format::PixelFormat format) {
    return format_codes[static_cast<std::size_t>(format)];
}

}  // namespace galley::pipeline::image
