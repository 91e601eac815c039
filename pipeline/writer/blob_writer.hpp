#pragma once

#include <galley/pipeline/blob_content.hpp>
#include <galley/pipeline/cooked_writer.hpp>

namespace galley::pipeline {

struct BlobWriter {
    static constexpr format::Kind kind = format::raw_kind;
    static constexpr std::uint32_t version = 1;
    using Content = BlobContent;

    static void write(const Content& blob, CookedWriter& file);
};

}  // namespace galley::pipeline
