#include <galley/folder_source.hpp>

#include <galley/format/container.hpp>

#include "asset_name.hpp"
#include "errors.hpp"

#include <algorithm>
#include <array>

namespace galley {
namespace {

using detail::failed_with;
using detail::File;
using detail::FileStatus;

/// Opens `path` as it is spelled or else in another case. Two folders may differ only in case, so
/// each is tried. A clean name's few parts bound the depth.
Result<File> open_beneath(const File& folder, std::string_view path) noexcept {
    const std::size_t slash = std::min(path.find('/'), path.size());
    const std::string_view part = path.substr(0, slash);
    path.remove_prefix(std::min(slash + 1, path.size()));
    const auto open_as = [&](std::string_view entry) {
        Result<File> next = folder.open_entry(entry);
        return next && !path.empty() ? open_beneath(*next, path) : std::move(next);
    };

    Result<File> file = open_as(part);
    if (!failed_with(file, ErrorCode::not_found)) return file;
    folder.for_each_entry([&](std::string_view entry) {
        if (!file && detail::same_name(entry, part) && entry != part) file = open_as(entry);
    });
    return file;
}

Result<FileStatus> status_of_file(const Result<File>& file) noexcept {
    if (!file) return file.error();
    auto status = file->status();
    if (status && status->type != FileStatus::Type::file) return not_found;
    return status;
}

}  // namespace

Result<FolderSource> FolderSource::open(std::string_view path) noexcept {
    auto folder = File::open(path);
    if (!folder) return folder.error();
    const auto status = folder->status();
    if (!status) return status.error();
    if (status->type != FileStatus::Type::folder) {
        return Error{ErrorCode::wrong_type, "not a folder"};
    }
    return FolderSource(std::move(*folder));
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

    std::array<char, detail::max_name_size + format::cooked_extension.size()> path;
    char* end = std::ranges::copy(*clean, path.data()).out;
    end = std::ranges::copy(format::cooked_extension, end).out;
    return open_beneath(folder_, {path.data(), end});
}

}  // namespace galley
