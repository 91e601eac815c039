#pragma once

#include "importers/fbx/record.hpp"

#include <galley/pipeline/source_file.hpp>

namespace galley::pipeline::fbx {

/// An FBX file in memory, as records.
class Document {
public:
    /// Throws ContentError unless `file` is a whole FBX file of version 6 or later.
    explicit Document(const SourceFile& file);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    [[nodiscard]] const Record& root() const noexcept { return tree_.root(); }
    /// Null if the file has none.
    [[nodiscard]] const Record* global_settings() const noexcept {
        const Record* found = root().find("GlobalSettings");
        return found != nullptr ? found : root().find("Objects")->find("GlobalSettings");
    }
    [[nodiscard]] std::uint32_t version() const noexcept { return version_; }
    /// Version 6 knows objects by name, keeps a mesh inside its model, and animates in `Takes`.
    [[nodiscard]] bool is_legacy() const noexcept { return version_ < 7000; }
    /// The release of Blender that wrote a binary file, 293 for 2.93; 0 for any other file.
    [[nodiscard]] int blender_version() const noexcept { return blender_version_; }
    /// The unit of the file's times.
    [[nodiscard]] double ticks_per_second() const noexcept { return ticks_per_second_; }

private:
    Bytes bytes_;
    Source source_;
    RecordTree tree_;
    std::uint32_t version_ = 0;
    int blender_version_ = 0;
    double ticks_per_second_ = 46'186'158'000;
};

}  // namespace galley::pipeline::fbx
