#pragma once

#include <galley/archive_reader.hpp>
#include <galley/arena.hpp>
#include <galley/format/container.hpp>
#include <galley/result.hpp>

#include <cstddef>
#include <span>

namespace galley {

/// A view of a .gly's bytes whose header, sizes, checksum and section lengths are right.
struct CookedFile {
    format::Header header;
    std::span<const std::byte> description;
    std::span<const std::byte> data;

    /// Fails with `corrupt`, or with `unsupported` for another version of the format.
    static Result<CookedFile> open(std::span<const std::byte> bytes) noexcept;

    /// The archive of the section `tag`; empty if there is none.
    [[nodiscard]] std::span<const std::byte> find_section(format::Tag tag) const noexcept;

    /// The section points into `description` and `arena`. Bytes past its known fields are ignored.
    /// Fails with `corrupt` if it is missing or damaged.
    template <class Section>
    Result<> read_section(Section& section, Arena& arena) const noexcept {
        const auto bytes = find_section(Section::tag);
        if (bytes.empty()) return Error{ErrorCode::corrupt, "a section is missing"};
        ArchiveReader archive(bytes.subspan(sizeof format::little_endian_mark), &arena,
                              data.size());
        archive(section);
        return archive.status();
    }

    Result<std::span<const format::Reference>> read_references(Arena& arena) const noexcept;
};

}  // namespace galley
