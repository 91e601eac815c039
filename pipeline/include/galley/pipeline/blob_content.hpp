// Files that ship as they are: `processor = "copy"`.
#pragma once

#include <galley/pipeline/array.hpp>
#include <galley/pipeline/build_context.hpp>

#include <array>
#include <cstdint>
#include <string_view>

namespace galley::pipeline {

/// What a game loads as a `Blob`.
struct BlobContent {
    Bytes bytes;
};

/// Serves any processor whose input is `Bytes`, whatever the file's extension.
struct BytesImporter {
    static constexpr std::string_view name = "bytes";
    static constexpr std::string_view help = "Any file, unparsed";
    static constexpr std::uint32_t version = 1;
    static constexpr std::array<std::string_view, 0> extensions{};
    static constexpr std::string_view default_processor = "copy";
    using Settings = NoSettings;

    static Bytes import(const SourceFile& file, const Settings& /*none*/,
                        BuildContext& /*unused*/) {
        return file.read_all();
    }
};

struct CopyProcessor {
    static constexpr std::string_view name = "copy";
    static constexpr std::string_view help = "Ships a file's own bytes, for load<Blob>";
    static constexpr std::uint32_t version = 1;
    using Input = Bytes;
    using Settings = NoSettings;

    static BlobContent process(Input bytes, const Settings& /*none*/, BuildContext& /*unused*/) {
        return {std::move(bytes)};
    }
};

}  // namespace galley::pipeline
