#include <galley/cooked_file.hpp>

#include "errors.hpp"

#include <xxhash.h>

namespace galley {
namespace {

using detail::corrupt;

struct Section {
    format::Tag tag{};
    /// Empty if the section is damaged.
    std::span<const std::byte> archive;
};

Section take_section(std::span<const std::byte>& rest) noexcept {
    constexpr std::size_t head_size = 8;
    Section section;
    std::uint32_t size = 0;
    ArchiveReader head(rest);
    head(section.tag, size);
    if (size == 0 || size > rest.size() - head_size) return {};

    section.archive = rest.subspan(head_size, size);
    rest = rest.subspan(head_size + size);
    return section.archive.front() == std::byte{format::little_endian_mark} ? section : Section{};
}

}  // namespace

Result<CookedFile> CookedFile::open(std::span<const std::byte> bytes) noexcept {
    if (bytes.empty()) return corrupt("the file is empty");
    CookedFile file;
    const format::Header& header = file.header;
    ArchiveReader archive(bytes);
    archive(file.header);
    if (header.magic != format::magic) return corrupt("not a cooked file");
    if (bytes.size() < format::header_size) return corrupt("the file is cut short");
    if (header.version != format::version) {
        return Error{ErrorCode::unsupported, "cooked in another version of the format; cook again"};
    }

    const std::uint64_t data_start = format::data_start(header.description_size);
    if (data_start > bytes.size() || header.data_size != bytes.size() - data_start) {
        return corrupt("the file is not the size that its header states");
    }
    const auto summed = bytes.subspan(format::checksum_start);
    if (XXH3_64bits(summed.data(), summed.size()) != header.checksum) {
        return corrupt("the file is damaged: its checksum is wrong");
    }

    file.description = bytes.subspan(format::header_size, header.description_size);
    file.data = bytes.subspan(static_cast<std::size_t>(data_start));
    for (auto rest = file.description; !rest.empty();) {
        if (take_section(rest).archive.empty()) return corrupt("a section's head is damaged");
    }
    return file;
}

std::span<const std::byte> CookedFile::find_section(format::Tag tag) const noexcept {
    for (auto rest = description; !rest.empty();) {
        const Section section = take_section(rest);
        if (section.tag == tag || section.archive.empty()) return section.archive;
    }
    return {};
}

Result<std::span<const format::Reference>> CookedFile::read_references(
    Arena& arena) const noexcept {
    format::ReferenceSection section;
    if (!find_section(format::ReferenceSection::tag).empty()) {
        if (auto done = read_section(section, arena); !done) return done.error();
    }
    return section.references;
}

}  // namespace galley
