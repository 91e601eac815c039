#pragma once

#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/scene_content.hpp>

#include <array>

namespace galley::pipeline {

struct ObjImporter {
    static constexpr std::string_view name = "obj";
    static constexpr std::string_view help = "Wavefront OBJ models and their MTL materials";
    static constexpr std::uint32_t version = 1;
    static constexpr std::array<std::string_view, 1> extensions = {".obj"};
    static constexpr std::string_view default_processor = "model";
    using Settings = NoSettings;

    static SceneContent import(const SourceFile& source, const Settings& settings,
                               BuildContext& context);
};

}  // namespace galley::pipeline
