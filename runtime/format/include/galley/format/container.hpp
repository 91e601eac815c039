// The outer layout of a .gly: a header, tagged sections, then data blocks. See docs/format.md.
//
// The structs in this folder are views: their strings and spans point into memory that the writer
// or the loaded asset owns. Each `serialize` is the one field list that both sides use, and each
// stored enum has an `is_known`, which the reader applies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace galley::format {

/// Four characters, stored in reading order.
enum class Tag : std::uint32_t {};

consteval Tag make_tag(std::string_view four_characters) {
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < 4; ++i) {
        value |= std::uint32_t{static_cast<unsigned char>(four_characters.at(i))} << (8 * i);
    }
    return Tag{value};
}

constexpr bool is_known(Tag /*any*/) noexcept { return true; }

/// What a file holds. A studio's own content type picks a tag of its own.
using Kind = Tag;
inline constexpr Kind model_kind = make_tag("MODL");
inline constexpr Kind texture_kind = make_tag("TEXR");
inline constexpr Kind effect_kind = make_tag("EFCT");
inline constexpr Kind raw_kind = make_tag("BLOB");

inline constexpr Tag magic = make_tag("GLY\x1a");
inline constexpr std::uint32_t version = 1;
inline constexpr std::string_view cooked_extension = ".gly";

/// Stored as its bare little-endian fields.
struct Header {
    Tag magic{};
    std::uint32_t version = 0;
    /// XXH3-64 of every byte from `checksum_start` to the end of the file.
    std::uint64_t checksum = 0;
    Kind kind{};
    std::uint32_t description_size = 0;
    std::uint64_t data_size = 0;

    void serialize(auto& archive) {
        archive(magic, version, checksum, kind, description_size, data_size);
    }
};

inline constexpr std::size_t header_size = 32;
inline constexpr std::size_t checksum_start = 16;
inline constexpr std::size_t data_alignment = 16;

/// Where the data begins in a file.
constexpr std::uint64_t data_start(std::uint64_t description_size) noexcept {
    return (header_size + description_size + data_alignment - 1) / data_alignment * data_alignment;
}

/// A section is a tag (4 bytes), a length (4 bytes) and a cereal portable archive of that length:
/// this byte, then little-endian fields. A string or span is a 64-bit count and its items.
inline constexpr std::uint8_t little_endian_mark = 1;

/// An index that names nothing.
inline constexpr std::uint32_t no_index = 0xffffffff;

struct Reference {
    std::string_view name;
    Kind kind{};

    void serialize(auto& archive) { archive(name, kind); }
};

/// Every asset that this one needs, whatever its kind. Absent when there are none.
struct ReferenceSection {
    static constexpr Tag tag = make_tag("REFS");
    std::span<const Reference> references;

    void serialize(auto& archive) { archive(references); }
};

}  // namespace galley::format
