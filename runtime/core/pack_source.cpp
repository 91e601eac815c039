#include <galley/pack_source.hpp>

#include <galley/archive_reader.hpp>
#include <galley/format/asset_name.hpp>

#include "errors.hpp"
#include "unzipper.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <optional>

namespace galley {

using detail::corrupt;
using detail::File;
using format::PackEncoding;
using format::PackEntry;

Result<PackSource> PackSource::open(std::string_view path, Allocator& allocator) noexcept {
    return open(File::open(path), 0, std::nullopt, allocator);
}

Result<PackSource> PackSource::open(int descriptor, std::uint64_t offset, std::uint64_t size,
                                    Allocator& allocator) noexcept {
    return open(File::duplicate(descriptor), offset, size, allocator);
}

Result<PackSource> PackSource::open(Result<File> file, std::uint64_t offset,
                                    std::optional<std::uint64_t> size,
                                    Allocator& allocator) noexcept {
    if (!file) return file.error();
    const auto status = file->status();
    if (!status) return status.error();
    if (status->type != detail::FileStatus::Type::file) return corrupt("not a pack");
    if (offset > status->size || size > status->size - offset) {
        return detail::invalid_argument("the range lies outside the file");
    }

    PackSource pack(std::move(*file), offset, allocator);
    const std::uint64_t pack_size = size.value_or(status->size);
    if (auto done = pack.read_index(pack_size); !done) return done.error();
    if (auto done = pack.check_entries(pack_size); !done) return done.error();
    return pack;
}

Result<> PackSource::read_index(std::uint64_t size) noexcept {
    std::array<std::byte, format::pack_header_size> head;
    if (size < head.size()) return corrupt("not a pack");
    if (auto done = file_.read(offset_, head); !done) return done;
    format::PackHeader header;
    ArchiveReader head_archive(head);
    head_archive(header);
    if (header.magic != format::pack_magic) return corrupt("not a pack");
    if (header.version != format::pack_version) {
        return Error{ErrorCode::unsupported, "packed in another version of the format; pack again"};
    }
    if (header.size != size || pack_index_end(header) > size) {
        return corrupt("the pack is not the size that its header states");
    }

    auto index = file_.read(offset_, pack_index_end(header), *allocator_);
    if (!index) return index.error();
    index_ = std::move(*index);
    const auto summed = index_.bytes().subspan(format::checksum_start);
    if (XXH3_64bits(summed.data(), summed.size()) != header.checksum) {
        return corrupt("the pack is damaged: its index's checksum is wrong");
    }

    auto list =
        Memory::allocate(*allocator_, std::uint64_t{header.entry_count} * sizeof(PackEntry));
    if (!list) return list.error();
    entries_ = std::move(*list);
    ArchiveReader archive(index_.bytes().subspan(format::pack_header_size));
    for (PackEntry& entry : entries_.as<PackEntry>()) archive(entry);
    names_ = {index_.as<const char>().last(header.names_size).data(), header.names_size};
    return archive.status();
}

Result<> PackSource::check_entries(std::uint64_t size) const noexcept {
    std::string_view previous;
    for (const PackEntry& entry : entries()) {
        if (std::uint64_t{entry.name_offset} + entry.name_size > names_.size() ||
            entry.offset > size || entry.stored_size > size - entry.offset) {
            return corrupt("an entry lies outside the pack");
        }
        if (entry.encoding == PackEncoding::zstd
                ? entry.size / format::pack_max_expansion > entry.stored_size
                : entry.size != entry.stored_size) {
            return corrupt("an entry's sizes do not agree");
        }
        if (!format::NameLess()(previous, name_of(entry))) {
            return corrupt("the pack's names are out of order");
        }
        previous = name_of(entry);
    }
    return {};
}

const PackEntry* PackSource::find(std::string_view name) const noexcept {
    const auto found = std::ranges::lower_bound(entries(), name, format::NameLess(),
                                                [this](const PackEntry& e) { return name_of(e); });
    if (found == entries().end() || format::NameLess()(name, name_of(*found))) return nullptr;
    return &*found;
}

Result<FileData> PackSource::read(std::string_view name, Allocator& allocator) noexcept {
    const PackEntry* entry = find(name);
    if (!entry || entry->encoding == PackEncoding::deleted) return not_found;
    auto memory = file_.read(offset_ + entry->offset, entry->stored_size, allocator);
    if (!memory) return memory.error();

    if (entry->encoding == PackEncoding::zstd) {
        auto whole = Memory::allocate(allocator, entry->size);
        if (!whole) return whole.error();
        const auto done =
            detail::Unzipper(*allocator_, spare_unzipper_).unzip(memory->bytes(), whole->bytes());
        if (!done) return done.error();
        *memory = std::move(*whole);
    }
    return FileData{memory->bytes(), std::move(*memory), entry->checksum};
}

Result<std::uint64_t> PackSource::stamp(std::string_view name) noexcept {
    const PackEntry* entry = find(name);
    if (!entry || entry->encoding == PackEncoding::deleted) return not_found;
    return entry->checksum;
}

bool PackSource::deletes(std::string_view name) noexcept {
    const PackEntry* entry = find(name);
    return entry && entry->encoding == PackEncoding::deleted;
}

}  // namespace galley
