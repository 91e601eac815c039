#pragma once

#include <galley/pipeline/material_processor.hpp>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>

namespace galley::pipeline {

/// How one slot of one material needs its image to be cooked.
struct TextureNeeds {
    /// None takes the image as its own settings have it.
    std::optional<TextureUsage> usage;
    bool alpha_is_opacity = false;
    std::optional<float> alpha_cutoff;

    auto operator<=>(const TextureNeeds&) const = default;
};

/// Asks the build for a model's textures, each once however many materials share it.
class TextureRequests {
public:
    TextureRequests(BuildContext& context, MissingTextures missing)
        : context_(context), missing_(missing) {}

    /// The asset name for the material's slot.
    const std::string& asset_for(const MaterialContent& material, const std::string& slot_name,
                                 const TextureNeeds& needs);

private:
    using Key = std::tuple<std::shared_ptr<const Bytes>, std::string, std::string, PathSyntax,
                           std::string, TextureNeeds>;

    AssetRequest find_image(const MaterialContent& material, const std::string& slot_name);
    std::vector<SettingOverride> overrides_for(const AssetRequest& image,
                                               const TextureNeeds& needs);

    BuildContext& context_;
    MissingTextures missing_;
    std::map<Key, std::string> assets_;
};

}  // namespace galley::pipeline
