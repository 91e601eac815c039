#pragma once

#include <cstdint>
#include <string>

namespace galley::pipeline {

enum class PathSyntax : std::uint8_t {
    plain,
    /// May hold percent-escapes.
    uri,
};

/// One file's mention of another, as its author's machine spelled it.
struct FileReference {
    std::string written;
    /// The file that holds the mention, whose folder a relative path starts from, as the build
    /// context names it. Empty stands for the source of the asset being cooked.
    std::string from;
    PathSyntax syntax = PathSyntax::plain;

    bool operator==(const FileReference&) const = default;
    void serialize(auto& archive) { archive(written, from, syntax); }
};

}  // namespace galley::pipeline
