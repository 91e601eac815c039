// What a checkout without Git LFS has in place of each large file.
#pragma once

#include "builder/files.hpp"

#include <galley/pipeline/content_error.hpp>
#include <galley/pipeline/source_file.hpp>

#include <array>
#include <string_view>

namespace galley::pipeline::builder {

inline constexpr std::string_view lfs_pointer_start = "version https://git-lfs.github.com/spec/";
inline constexpr const char* lfs_pointer_cause =
    "this is a Git LFS pointer, not the file itself; run `git lfs pull`";

/// Throws ContentError if `file` is one.
inline void refuse_lfs_pointer(const SourceFile& file) {
    constexpr std::uint64_t largest_pointer = 1024;
    if (file.size() < lfs_pointer_start.size() || file.size() > largest_pointer) return;
    std::array<std::byte, lfs_pointer_start.size()> start{};
    file.read(0, start);
    if (chars_of(start) != lfs_pointer_start) return;
    throw ContentError({.file = file.name()}, lfs_pointer_cause);
}

}  // namespace galley::pipeline::builder
