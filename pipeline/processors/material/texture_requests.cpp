#include "processors/material/texture_requests.hpp"

#include "processors/material/texture_slots.hpp"

#include <galley/pipeline/image_importer.hpp>

#include <fmt/core.h>

namespace galley::pipeline {

namespace {

/// The extension picks the image importer, which goes by the content.
AssetRequest embedded_image(std::shared_ptr<const Bytes> bytes) {
    return {.source = "embedded.png", .embedded = std::move(bytes)};
}

/// A BMP file of one texel.
AssetRequest placeholder_image(Rgb color) {
    const std::array<std::uint8_t, 58> file{'B',      'M',      58, 0, 0, 0,  0, 0, 0,
                                            0,        54,       0,  0, 0,  // size, start of texels
                                            40,       0,        0,  0, 1, 0,  0, 0, 1,
                                            0,        0,        0,  1, 0, 24, 0,  // 1 x 1, 24 bits
                                            0,        0,        0,  0, 4, 0,  0, 0, 0,
                                            0,        0,        0,  0, 0, 0,  0,  // not compressed
                                            0,        0,        0,  0, 0, 0,  0, 0, color[2],
                                            color[1], color[0], 0};
    const auto bytes = std::as_bytes(std::span(file));
    return embedded_image(std::make_shared<const Bytes>(bytes.begin(), bytes.end()));
}

SettingOverride named_value(const std::string& key, std::string_view value,
                            std::string_view label) {
    return {key, SettingValue{std::string(value)}, std::string(label)};
}

}  // namespace

const std::string& TextureRequests::asset_for(const MaterialContent& material,
                                              const std::string& slot_name,
                                              const TextureNeeds& needs) {
    const TextureReference& texture = material.textures.at(slot_name);
    const auto [entry, is_new] =
        assets_.try_emplace(Key{texture.embedded, texture.file.written, texture.file.from,
                                texture.file.syntax, slot_name, needs});
    if (is_new) {
        AssetRequest image = find_image(material, slot_name);
        image.overrides = overrides_for(image, needs);
        entry->second = context_.request(image);
    }
    return entry->second;
}

AssetRequest TextureRequests::find_image(const MaterialContent& material,
                                         const std::string& slot_name) {
    const TextureReference& texture = material.textures.at(slot_name);
    if (texture.embedded) return embedded_image(texture.embedded);
    if (auto found = context_.locate(texture.file, Search::namesakes)) return {std::move(*found)};

    const ContentIdentity where{.object = material.name};
    const std::string cause =
        fmt::format("the {} texture `{}` was not found", slot_name, texture.file.written);
    if (missing_ == MissingTextures::error) {
        throw ContentError(where, cause +
                                      "; put it under the root or in `search_paths`, or set "
                                      "`missing_textures = \"warn\"`");
    }
    context_.warn(where, cause + ", so a placeholder stands in");
    if (const StockSlot* stock = find_stock_slot(slot_name)) {
        return placeholder_image(stock->placeholder);
    }
    return placeholder_image(texture.usage == TextureUsage::normal ? flat_normal : white);
}

std::vector<SettingOverride> TextureRequests::overrides_for(const AssetRequest& image,
                                                            const TextureNeeds& needs) {
    if (!needs.usage) return {};
    const std::string_view usage = usage_names.at(static_cast<std::size_t>(*needs.usage));
    std::vector<SettingOverride> overrides{named_value("usage", usage, usage)};
    if (needs.usage != TextureUsage::color) return overrides;

    // An image with no alpha cooks alike whatever alpha would mean, and so keeps its plain name.
    const bool has_alpha = image.embedded ? image_has_alpha(*image.embedded)
                                          : context_.ask("has_alpha", image.source) == "yes";
    if (!has_alpha) return overrides;
    overrides.push_back(needs.alpha_is_opacity ? named_value("alpha", "opacity", "opacity")
                                               : named_value("alpha", "data", "opaque"));
    if (needs.alpha_cutoff) {
        overrides.push_back({"alpha_cutoff", SettingValue{double{*needs.alpha_cutoff}},
                             fmt::format("cutoff{}", *needs.alpha_cutoff)});
    }
    return overrides;
}

}  // namespace galley::pipeline
