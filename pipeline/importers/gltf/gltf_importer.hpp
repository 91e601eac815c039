#pragma once

#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/scene_content.hpp>

#include <array>

namespace galley::pipeline {

struct GltfImporter {
    static constexpr std::string_view name = "gltf";
    static constexpr std::string_view help = "glTF 2.0 scenes, as text or binary";
    static constexpr std::uint32_t version = 1;
    static constexpr std::array<std::string_view, 2> extensions = {".gltf", ".glb"};
    static constexpr std::string_view default_processor = "model";
    using Settings = NoSettings;

    static SceneContent import(const SourceFile& source, const Settings& settings,
                               BuildContext& context);
};

}  // namespace galley::pipeline
