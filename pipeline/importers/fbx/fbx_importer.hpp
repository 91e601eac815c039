#pragma once

#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/scene_content.hpp>

#include <array>
#include <cstdint>
#include <string_view>

namespace galley::pipeline {

struct FbxImporter {
    static constexpr std::string_view name = "fbx";
    static constexpr std::string_view help = "FBX 6 and 7, text or binary";
    static constexpr std::uint32_t version = 1;
    static constexpr std::array<std::string_view, 1> extensions{".fbx"};
    static constexpr std::string_view default_processor = "model";
    using Settings = NoSettings;

    static SceneContent import(const SourceFile& file, const Settings& settings,
                               BuildContext& context);
};

}  // namespace galley::pipeline
