#pragma once

#include <galley/format/vertex.hpp>
#include <galley/pipeline/animation_processor.hpp>
#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/model_content.hpp>
#include <galley/pipeline/scene_content.hpp>
#include <galley/pipeline/settings.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace galley::pipeline {

enum class Tangents : std::uint8_t {
    /// The source's, and generated ones where a normal map, an effect or the layout needs them.
    automatic,
    always,
    never,
};

/// One attribute of a fixed vertex layout.
struct VertexAttribute {
    std::string name;
    format::VertexFormat format{};
    std::uint32_t stream = 0;
};

struct ModelSettings {
    float scale = 1;
    /// Degrees about X, then Y, then Z.
    std::array<float, 3> rotation{};
    bool swap_winding = false;
    float crease_angle = 60;
    Tangents tangents = Tangents::automatic;
    bool quantize = true;
    bool flatten = false;
    std::vector<std::string> keep_nodes;
    int lods = 0;
    bool meshlets = false;
    /// Empty lets each part take the smallest layout that keeps its precision.
    std::vector<VertexAttribute> vertex_layout;
    AnimationSettings animation;

    void declare(SettingList& list);
};

/// Turns a scene into a model that is ready to draw. See docs/models.md.
struct ModelProcessor {
    static constexpr std::string_view name = "model";
    static constexpr std::string_view help = "Optimises a scene into a model";
    static constexpr std::uint32_t version = 1;
    using Input = SceneContent;
    using Settings = ModelSettings;

    static ModelContent process(SceneContent scene, const Settings& settings,
                                BuildContext& context);
};

}  // namespace galley::pipeline
