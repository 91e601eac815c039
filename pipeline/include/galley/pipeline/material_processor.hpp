#pragma once

#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/material_content.hpp>
#include <galley/pipeline/settings.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace galley::pipeline {

/// A material whose textures and effect have been asked for as assets.
struct ModelMaterialContent {
    /// With the rules applied.
    MaterialContent material;
    /// The asset name for each slot of `material.textures`.
    std::map<std::string, std::string, std::less<>> texture_assets;
    /// Empty if it has no effect.
    std::string effect_asset;
    /// The vertex inputs that the effect cannot do without, `position` among them.
    std::vector<std::string> required_channels;
    /// The effect does not decode compact positions or UVs, so they must be stored as floats.
    bool needs_plain_vertices = false;

    /// Whether the two would be cooked alike, apart from their names.
    [[nodiscard]] bool draws_like(const ModelMaterialContent& other) const;
};

struct TextureRule {
    /// Empty clears the slot.
    std::string file;
    /// None leaves it to a stock slot, or else to the image's own settings.
    std::optional<TextureUsage> usage;
};

/// One `[[rule.material]]`. Its paths start at the content root.
struct MaterialRule {
    /// The material's name, in which `*` stands for any text and `?` for one character.
    std::string name = "*";
    /// An empty path takes the effect away.
    std::optional<std::string> effect;
    OpaqueData parameters;
    /// By slot.
    std::map<std::string, TextureRule, std::less<>> textures;
};

enum class MissingTextures : std::uint8_t { error, warn };

struct MaterialSettings {
    std::string effect;
    /// Later ones win.
    std::vector<MaterialRule> rules;
    MissingTextures missing_textures = MissingTextures::error;

    void declare(SettingList& list);
};

/// Applies the settings to a model's materials, and has their textures and effects built.
struct MaterialProcessor {
    static constexpr std::string_view name = "material";
    static constexpr std::string_view help = "Has the textures and effects of materials cooked";
    static constexpr std::uint32_t version = 1;
    using Input = std::vector<MaterialContent>;
    using Settings = MaterialSettings;

    /// One result for each material, in order.
    static std::vector<ModelMaterialContent> process(Input materials, const Settings& settings,
                                                     BuildContext& context);
};

}  // namespace galley::pipeline
