#include "builder/output_folder.hpp"

#include "builder/paths.hpp"
#include "builder/source_reader.hpp"

#include <galley/format/container.hpp>
#include <galley/pipeline/content_error.hpp>

#include <fmt/core.h>

namespace galley::pipeline::builder {

std::string OutputFolder::path_of(std::string_view asset) const {
    return join_path(path_, asset).append(format::cooked_extension);
}

std::optional<Stamp> OutputFolder::check(const std::string& asset, const Digest& digest) const {
    const std::string path = path_of(asset);
    const FileStatus status = own_status_of(path);
    if (status.kind != FileKind::file) return std::nullopt;
    if (known_.find(asset + std::string(format::cooked_extension), status.stamp) == digest) {
        return status.stamp;
    }
    if (!is_reached_directly(asset)) return std::nullopt;
    try {
        const Sighting seen = DiskReader(asset, path, Hashing::as_read).finish();
        return seen.digest == digest ? std::optional(seen.stamp) : std::nullopt;
    } catch (const ContentError&) {
        return std::nullopt;
    }
}

Stamp OutputFolder::write(const std::string& asset, ByteSpan bytes) {
    if (!is_contained(asset)) throw FileError(asset, "the name leads out of the output folder");
    const std::string_view folder = folder_of(asset);
    if (const std::scoped_lock lock(mutex_); !made_folders_.contains(folder)) {
        std::string path = path_;
        for (const std::string_view part : split_path(folder)) {
            path = join_path(path, part);
            make_folder(path);
        }
        made_folders_.emplace(folder);
    }
    return replace_file(path_of(asset), staging_.empty() ? join_path(path_, folder) : staging_,
                        bytes);
}

bool OutputFolder::is_reached_directly(std::string_view asset) const {
    const std::optional<std::string> top = real_path(path_);
    return top && is_contained(asset) &&
           real_path(join_path(path_, folder_of(asset))) == join_path(*top, folder_of(asset));
}

bool OutputFolder::remove(std::string_view asset) const {
    const std::string path = path_of(asset);
    if (status_of(path).kind != FileKind::file || !is_reached_directly(asset)) return false;
    if (remove_file(path) || status_of(path).kind == FileKind::missing) return true;
    throw FileError(path, "the file is out of date, and cannot be removed");
}

void OutputFolder::prune(std::string_view asset) const {
    if (!is_reached_directly(asset)) return;
    std::string_view folder = folder_of(asset);
    while (!folder.empty() && remove_empty_folder(join_path(path_, folder))) {
        folder = folder_of(folder);
    }
}

}  // namespace galley::pipeline::builder
