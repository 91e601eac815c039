// A .glypak: a header, the entries, their names, then the .gly files. See docs/command-line.md.
//
// The header and the entries are stored as their bare little-endian fields. Offsets count from the
// start of the pack, so a pack can lie anywhere in a larger file.
#pragma once

#include <galley/format/container.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace galley::format {

inline constexpr Tag pack_magic = make_tag("GLYP");
inline constexpr std::uint32_t pack_version = 1;
inline constexpr std::string_view pack_extension = ".glypak";

struct PackHeader {
    Tag magic{};
    std::uint32_t version = 0;
    /// XXH3-64 of the bytes from `checksum_start` to `pack_index_end`. Each .gly has its own.
    std::uint64_t checksum = 0;
    std::uint32_t entry_count = 0;
    std::uint32_t names_size = 0;
    /// Of the whole pack.
    std::uint64_t size = 0;

    void serialize(auto& archive) {
        archive(magic, version, checksum, entry_count, names_size, size);
    }
};

enum class PackEncoding : std::uint32_t {
    stored,
    /// The whole .gly as one zstd frame.
    zstd,
    /// In a patch: the asset is gone, whatever earlier mounts hold. Its sizes are 0.
    deleted,
};

constexpr bool is_known(PackEncoding encoding) noexcept {
    return encoding <= PackEncoding::deleted;
}

/// Entries are in strictly rising order of `compare_names`. Equal files share one range of data.
struct PackEntry {
    /// Into the names, which are UTF-8 asset names with no terminator and no `.gly`.
    std::uint32_t name_offset = 0;
    std::uint32_t name_size = 0;
    /// A multiple of `data_alignment`.
    std::uint64_t offset = 0;
    std::uint64_t stored_size = 0;
    /// Of the .gly.
    std::uint64_t size = 0;
    /// The .gly's `Header::checksum`, by which a patch tells what changed.
    std::uint64_t checksum = 0;
    PackEncoding encoding{};
    /// The .gly's `Header::kind`.
    Kind kind{};

    void serialize(auto& archive) {
        archive(name_offset, name_size, offset, stored_size, size, checksum, encoding, kind);
    }
};

inline constexpr std::size_t pack_header_size = 32;
inline constexpr std::size_t pack_entry_size = 48;

/// No zstd entry's `size` is more than this many times its `stored_size`, so a reader can refuse a
/// forged size before it allocates.
inline constexpr std::uint64_t pack_max_expansion = 1024;

constexpr std::uint64_t pack_names_start(const PackHeader& header) noexcept {
    return pack_header_size + std::uint64_t{header.entry_count} * pack_entry_size;
}

constexpr std::uint64_t pack_index_end(const PackHeader& header) noexcept {
    return pack_names_start(header) + header.names_size;
}

}  // namespace galley::format
