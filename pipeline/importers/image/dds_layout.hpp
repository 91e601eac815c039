// The headers of a DDS file. Each picture follows with all its mips.
#pragma once

#include <galley/format/container.hpp>

#include <array>
#include <cstdint>

namespace galley::pipeline::image::dds {

using format::make_tag;
using format::Tag;

struct Header {
    Tag magic = make_tag("DDS ");
    std::uint32_t size = 124;
    std::uint32_t flags = 0;
    std::uint32_t height = 0;
    std::uint32_t width = 0;
    std::uint32_t pitch_or_linear_size = 0;
    std::uint32_t depth = 0;
    std::uint32_t mip_count = 0;
    std::array<std::uint32_t, 11> reserved{};
    std::uint32_t format_size = 32;
    std::uint32_t format_flags = 0;
    Tag four_cc{};
    std::uint32_t bit_count = 0;
    std::array<std::uint32_t, 4> masks{};
    std::uint32_t caps = 0;
    std::uint32_t caps2 = 0;
    std::array<std::uint32_t, 3> unused{};
};
static_assert(sizeof(Header) == 128);

/// Follows the header where `four_cc` is `extended`.
struct ExtendedHeader {
    std::uint32_t dxgi_format = 0;
    std::uint32_t dimension = 3;
    std::uint32_t misc_flags = 0;
    /// Counts whole cubes.
    std::uint32_t array_size = 1;
    std::uint32_t alpha_mode = 0;
};

inline constexpr Tag extended = make_tag("DX10");

// In `flags`.
inline constexpr std::uint32_t required_flags = 0x1007;
inline constexpr std::uint32_t has_pitch = 0x8;
inline constexpr std::uint32_t has_mip_count = 0x20000;
inline constexpr std::uint32_t has_linear_size = 0x80000;
// In `format_flags`.
inline constexpr std::uint32_t has_alpha_mask = 0x3;
inline constexpr std::uint32_t has_four_cc = 0x4;
inline constexpr std::uint32_t has_rgb = 0x40;
inline constexpr std::uint32_t has_luminance = 0x20000;
// In `caps`.
inline constexpr std::uint32_t is_complex = 0x8;
inline constexpr std::uint32_t is_texture = 0x1000;
inline constexpr std::uint32_t is_mipmapped = 0x400000;
// In `caps2`.
inline constexpr std::uint32_t is_cube = 0x200;
inline constexpr std::uint32_t all_faces = 0xfc00;
inline constexpr std::uint32_t is_volume = 0x200000;
// In the extended header.
inline constexpr std::uint32_t volume_dimension = 4;
inline constexpr std::uint32_t misc_cube = 0x4;
inline constexpr std::uint32_t premultiplied_alpha = 2;

}  // namespace galley::pipeline::image::dds
