#include <galley/memory_source.hpp>

#include <galley/archive_reader.hpp>
#include <galley/format/container.hpp>

#include "asset_name.hpp"

namespace galley {

Result<FileData> MemorySource::read(std::string_view name, Allocator& /*allocator*/) noexcept {
    for (const MemoryFile& file : files_) {
        if (!detail::same_name(file.name, name)) continue;
        format::Header header;
        ArchiveReader archive(file.bytes);
        archive(header);
        return FileData{.bytes = file.bytes, .stamp = header.checksum + file.bytes.size()};
    }
    return not_found;
}

Result<std::uint64_t> MemorySource::stamp(std::string_view name) noexcept {
    const auto file = read(name, default_allocator());
    if (!file) return file.error();
    return file->stamp;
}

}  // namespace galley
