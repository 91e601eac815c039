// The header of a KTX2 file. A `Level` for each mip follows it, from the largest.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace galley::pipeline::image::ktx2 {

inline constexpr std::string_view signature = "\xabKTX 20\xbb\r\n\x1a\n";

enum class Supercompression : std::uint32_t { none, basis_lz, zstd, zlib };

struct Header {
    std::array<char, signature.size()> identifier{};
    std::uint32_t vulkan_format = 0;
    std::uint32_t type_size = 1;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t depth = 0;
    /// 0 if not an array.
    std::uint32_t layers = 0;
    std::uint32_t faces = 1;
    /// 0 asks the loader to make mips from the one that is stored.
    std::uint32_t levels = 1;
    Supercompression supercompression = Supercompression::none;
    std::uint32_t descriptor_offset = 0;
    std::uint32_t descriptor_size = 0;
    std::uint32_t keys_offset = 0;
    std::uint32_t keys_size = 0;
    std::uint64_t global_data_offset = 0;
    std::uint64_t global_data_size = 0;
};
static_assert(sizeof(Header) == 80);

struct Level {
    std::uint64_t offset = 0;
    std::uint64_t stored_size = 0;
    std::uint64_t size = 0;
};

/// The data format descriptor, with its one block. Samples follow it.
struct Descriptor {
    std::uint32_t total_size = 0;
    std::uint32_t vendor_and_type = 0;
    std::uint16_t version = 2;
    std::uint16_t block_size = 0;
    std::uint8_t color_model = 0;
    std::uint8_t primaries = 0;
    std::uint8_t transfer = 0;
    std::uint8_t flags = 0;
    /// Each less one.
    std::array<std::uint8_t, 4> block_sides{};
    std::array<std::uint8_t, 8> plane_bytes{};
};

inline constexpr std::uint8_t premultiplied_flag = 1;

}  // namespace galley::pipeline::image::ktx2
