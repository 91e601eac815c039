// What the stock texture slots hold.
#pragma once

#include <galley/pipeline/material_content.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace galley::pipeline {

/// In the order of `TextureUsage`.
inline constexpr std::array<std::string_view, 3> usage_names{"color", "data", "normal"};

using Rgb = std::array<std::uint8_t, 3>;
inline constexpr Rgb white{255, 255, 255};
inline constexpr Rgb flat_normal{128, 128, 255};

struct StockSlot {
    std::string_view name;
    TextureUsage usage;
    /// Stands in for a missing image: a plain surface that neither glows nor mirrors.
    Rgb placeholder;
};

inline constexpr std::array<StockSlot, 10> stock_slots{{
    {slot::base_color, TextureUsage::color, white},
    {slot::metallic_roughness, TextureUsage::data, {255, 255, 0}},
    {slot::normal, TextureUsage::normal, flat_normal},
    {slot::occlusion, TextureUsage::data, white},
    {slot::emissive, TextureUsage::color, {0, 0, 0}},
    {slot::specular, TextureUsage::color, {0, 0, 0}},
    {slot::opacity, TextureUsage::data, white},
    {slot::height, TextureUsage::data, {128, 128, 128}},
    {slot::roughness, TextureUsage::data, white},
    {slot::metallic, TextureUsage::data, {0, 0, 0}},
}};

/// Null for any other name.
inline const StockSlot* find_stock_slot(std::string_view name) {
    const auto found = std::ranges::find(stock_slots, name, &StockSlot::name);
    return found != stock_slots.end() ? &*found : nullptr;
}

}  // namespace galley::pipeline
