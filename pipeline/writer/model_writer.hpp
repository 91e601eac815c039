#pragma once

#include <galley/pipeline/cooked_writer.hpp>
#include <galley/pipeline/model_content.hpp>

namespace galley::pipeline {

struct ModelWriter {
    using Content = ModelContent;
    static constexpr format::Kind kind = format::model_kind;
    static constexpr std::uint32_t version = 1;

    static void write(const ModelContent& model, CookedWriter& file);
};

}  // namespace galley::pipeline
