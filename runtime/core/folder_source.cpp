#include <galley/folder_source.hpp>

#include <galley/format/container.hpp>

#include "asset_name.hpp"
#include "errors.hpp"
#include "folder_listings.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>

namespace galley {
namespace {

using detail::failed_with;
using detail::File;
using detail::FileStatus;
using detail::FolderListings;

/// Opens `path` from `start` on, as it is spelled or else in another case, which it rewrites. Two
/// folders may differ only in case, so each is tried. A clean name's few parts bound the depth.
Result<File> open_beneath(const File& folder, std::span<char> path, std::size_t start,
                          FolderListings& listings) noexcept {
    const std::string_view text(path.data(), path.size());
    const std::size_t end = std::min(text.find('/', start), text.size());
    const std::span part = path.subspan(start, end - start);
    const auto open_part = [&] {
        Result<File> next = folder.open_entry({part.data(), part.size()});
        return next && end < path.size() ? open_beneath(*next, path, end + 1, listings)
                                         : std::move(next);
    };

    Result<File> file = open_part();
    if (!failed_with(file, ErrorCode::not_found)) return file;
    const auto hash_part = [&] { return XXH3_64bits(part.data(), part.size()); };
    const std::uint64_t tried = hash_part();
    for (bool first = true; !file && listings.respell(folder, text.substr(0, start), part, first);
         first = false) {
        if (hash_part() != tried) file = open_part();
    }
    return file;
}

Result<FileStatus> status_of_file(const Result<File>& file) noexcept {
    if (!file) return file.error();
    auto status = file->status();
    if (status && status->type != FileStatus::Type::file) return not_found;
    return status;
}

}  // namespace

FolderSource::FolderSource(File folder, Owned<FolderListings> listings) noexcept
    : folder_(std::move(folder)), listings_(std::move(listings)) {}
FolderSource::FolderSource(FolderSource&& other) noexcept = default;
FolderSource& FolderSource::operator=(FolderSource&& other) noexcept = default;
FolderSource::~FolderSource() = default;

Result<FolderSource> FolderSource::open(std::string_view path, Allocator& allocator) noexcept {
    auto folder = File::open(path);
    if (!folder) return folder.error();
    const auto status = folder->status();
    if (!status) return status.error();
    if (status->type != FileStatus::Type::folder) {
        return Error{ErrorCode::wrong_type, "not a folder"};
    }
    auto listings = make_owned<FolderListings>(allocator, allocator);
    if (!listings) return out_of_memory;
    return FolderSource(std::move(*folder), std::move(listings));
}

Result<FileData> FolderSource::read(std::string_view name, Allocator& allocator) noexcept {
    const auto file = find(name);
    const auto status = status_of_file(file);
    if (!status) return status.error();
    auto memory = file->read(0, status->size, allocator);
    if (!memory) return memory.error();
    return FileData{memory->bytes(), std::move(*memory), status->stamp};
}

Result<std::uint64_t> FolderSource::stamp(std::string_view name) noexcept {
    const auto status = status_of_file(find(name));
    if (!status) return status.error();
    return status->stamp;
}

Result<File> FolderSource::find(std::string_view name) const noexcept {
    detail::NameBuffer buffer;
    const auto clean = detail::clean_name(name, buffer);
    if (!clean) return clean.error();

    std::array<char, format::max_name_size + format::cooked_extension.size()> path;
    char* end = std::ranges::copy(*clean, path.data()).out;
    end = std::ranges::copy(format::cooked_extension, end).out;
    return open_beneath(folder_, {path.data(), end}, 0, *listings_);
}

}  // namespace galley
