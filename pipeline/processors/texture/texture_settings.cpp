#include <galley/pipeline/texture_processor.hpp>

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <memory>

namespace galley::pipeline {

namespace {

using enum PixelFormat;

constexpr std::array written_formats{rgba8, rgba16, rgba16f, bc1,     bc3,     bc4,
                                     bc5,   bc6h,   bc7,     astc4x4, astc6x6, astc8x8};

Setting format_setting(std::optional<PixelFormat>& field) {
    std::array<std::string_view, written_formats.size() + 1> names{"auto"};
    std::string type(names[0]);
    for (std::size_t i = 0; i < written_formats.size(); ++i) {
        names[i + 1] = info(written_formats[i]).name;
        type.append(" | ").append(names[i + 1]);
    }
    return {"texture_format", "The pixel format; auto picks one for the target and the usage", type,
            SettingValue{std::string(field ? info(*field).name : names[0])},
            [&field, names](const SettingValue& value) {
                const std::size_t chosen = parse_choice(value, names);
                field = chosen == 0 ? std::nullopt : std::optional(written_formats[chosen - 1]);
            }};
}

std::optional<ColorKey> key_from_hex(std::string_view text) {
    if (text.starts_with('#')) text.remove_prefix(1);
    std::uint32_t rgb = 0;
    const char* begin = std::to_address(text.begin());
    const char* end = begin + text.size();
    if (text.size() != 6 || std::from_chars(begin, end, rgb, 16).ptr != end) return std::nullopt;
    return ColorKey{static_cast<std::uint8_t>(rgb >> 16U), static_cast<std::uint8_t>(rgb >> 8U),
                    static_cast<std::uint8_t>(rgb)};
}

std::optional<ColorKey> key_from_list(const SettingValue::List& list) {
    ColorKey key{};
    if (list.size() != key.size()) return std::nullopt;
    for (std::size_t i = 0; i < key.size(); ++i) {
        const double level = list[i].as_number();
        if (level < 0 || level > 255 || level != std::trunc(level)) return std::nullopt;
        key[i] = static_cast<std::uint8_t>(level);
    }
    return key;
}

ColorKey parse_color_key(const SettingValue& value) {
    std::optional<ColorKey> key;
    if (const auto* text = std::get_if<std::string>(&value.value)) key = key_from_hex(*text);
    if (const auto* list = std::get_if<SettingValue::List>(&value.value))
        key = key_from_list(*list);
    if (key) return *key;
    throw SettingError(fmt::format("expected a colour such as [255, 0, 255] or \"#ff00ff\", not {}",
                                   value.to_toml()));
}

}  // namespace

void TextureSettings::declare(SettingList& list) {
    list.choice("usage", usage, {"color", "data", "normal"}, "What the image's values mean");
    list.add(format_setting(format));
    list.choice("texture_quality", quality, {"default", "best"},
                "How long BC7 and ASTC compression search");
    list.flag("mipmaps", mipmaps, "Make mips down to 1x1");
    list.choice("alpha", alpha, {"opacity", "data"}, "What a colour image's alpha means");
    list.flag("premultiply_alpha", premultiply_alpha, "Multiply colour by opacity");
    list.number("alpha_cutoff", alpha_cutoff,
                "Keep the share of texels that pass this alpha test the same in each mip", {0, 1});
    list.add({"color_key", "A colour that becomes transparent black", "[r, g, b] | \"#rrggbb\"",
              std::nullopt,
              [this](const SettingValue& value) { color_key = parse_color_key(value); }});
    list.integer("max_size", max_size, "Shrink the image until no side is longer than this",
                 {1, format::max_texture_side});
    list.flag("power_of_two", power_of_two, "Stretch each side to the next power of two");
}

}  // namespace galley::pipeline
