#include "sample_images.hpp"

#include <export/texture/texture_export.hpp>
#include <galley/pipeline/image_importer.hpp>
#include <galley/pipeline/texture_processor.hpp>
#include <support/catch.hpp>
#include <support/memory_context.hpp>

#include <cmath>

using namespace galley;
using namespace galley::pipeline;
using namespace galley::test;
using enum PixelFormat;

namespace {

using Texels = std::vector<Rgba8>;
using Size = std::pair<std::uint32_t, std::uint32_t>;

constexpr Rgba8 white{255, 255, 255, 255};
constexpr Rgba8 black{0, 0, 0, 255};
constexpr Rgba8 red{255, 0, 0, 255};
constexpr Rgba8 hidden_green{0, 255, 0, 0};
constexpr Rgba8 flat_normal{128, 128, 255, 255};

TextureContent cook(TextureContent image, const TextureSettings& settings = {},
                    Target target = Target::desktop) {
    MemoryContext context;
    context.chosen_target = target;
    TextureContent cooked = context.process<TextureProcessor>(std::move(image), settings);
    REQUIRE(cooked.description.is_valid());
    return cooked;
}

/// Through `export`, so that any format will do.
Texels exported(const TextureContent& texture, std::uint32_t mip = 0) {
    const std::string png = exporting::texture_to_png(
        {texture.description, {texture.mips.begin(), texture.mips.end()}}, mip);
    return texels_of(decode_image_file(std::as_bytes(std::span(png))));
}

int largest_miss(const Texels& texels, Rgba8 wanted) {
    int miss = 0;
    for (const Rgba8& texel : texels) {
        for (std::size_t c = 0; c < 4; ++c) miss = std::max(miss, std::abs(texel[c] - wanted[c]));
    }
    return miss;
}

double coverage(const Texels& texels, int least_alpha) {
    const auto passing =
        std::ranges::count_if(texels, [&](Rgba8 texel) { return texel[3] >= least_alpha; });
    return static_cast<double>(passing) / texels.size();
}

Size size_of(const TextureContent& texture) {
    return {texture.description.width, texture.description.height};
}

/// 16x16 BC3, as from a DDS, whose three mips are red, white and black.
TextureContent authored() {
    TextureContent texture({.format = bc3, .width = 16, .height = 16, .mips = 3, .srgb = true});
    const std::array colors{red, white, black};
    for (std::uint32_t mip = 0; mip < 3; ++mip) {
        texture.mips[mip] = cook(flat(16 >> mip, 16 >> mip, colors[mip]), {.format = bc3}).mips[0];
    }
    texture.ready_for_device = true;
    return texture;
}

TextureContent hdr(Rgba8 color) {
    return cook(flat(8, 8, color), {.format = rgba16f, .mipmaps = false});
}

}  // namespace

TEST_CASE("colour mips average light, and data mips average numbers", "[T1]") {
    const TextureContent image = checker(2, black, white);
    CHECK(texels_of(cook(image), 1) == Texels{{188, 188, 188, 255}});
    CHECK(texels_of(cook(image, {.usage = TextureUsage::data}), 1) == Texels{{128, 128, 128, 255}});
}

TEST_CASE("every level of a flat colour survives to the last mip") {
    for (int value = 0; value < 256; ++value) {
        const auto level = static_cast<std::uint8_t>(value);
        const Rgba8 color{level, static_cast<std::uint8_t>(255 - value), level, level};
        REQUIRE(texels_of(cook(flat(7, 5, color)), 2) == Texels{color});
    }
}

TEST_CASE("an odd size loses no texel to its mips") {
    const TextureContent image = paint(3, 1, [](auto x, auto) { return x == 2 ? white : black; });
    CHECK(texels_of(cook(image, {.usage = TextureUsage::data}), 1) == Texels{{85, 85, 85, 255}});
}

TEST_CASE("hidden colour tints no mip, and is premultiplied once", "[T2]") {
    const TextureContent image = checker(4, red, hidden_green);
    CHECK(largest_miss(texels_of(cook(image), 2), {255, 0, 0, 128}) == 0);

    const TextureSettings premultiply{.format = rgba8, .premultiply_alpha = true};
    const TextureContent once = cook(image, premultiply);
    CHECK(once.description.premultiplied);
    CHECK(texels_of(once)[1] == Rgba8{0, 0, 0, 0});
    CHECK(texels_of(once, 2) == Texels{{188, 0, 0, 128}});
    CHECK(cook(once, premultiply).mips == once.mips);
}

TEST_CASE("alpha that is data neither weighs nor multiplies colour") {
    const TextureContent cooked =
        cook(checker(2, red, hidden_green), {.alpha = AlphaUsage::data, .premultiply_alpha = true});
    CHECK(texels_of(cooked, 1) == Texels{{188, 188, 0, 128}});
    CHECK_FALSE(cooked.description.premultiplied);
}

TEST_CASE("a cutout keeps its coverage in the mips", "[T3]") {
    const TextureContent blades =
        paint(64, 64, [](auto x, auto) { return x % 4 == 0 ? red : hidden_green; });
    REQUIRE(coverage(texels_of(cook(blades), 2), 128) == 0);

    for (const TextureContent& image : {blades, translucent(64)}) {
        for (const PixelFormat format : {rgba8, bc1, bc7}) {
            for (const float cutoff : {0.5F, 0.8F}) {
                const int least = static_cast<int>(std::ceil(cutoff * 255));
                const TextureContent cooked =
                    cook(image, {.format = format, .alpha_cutoff = cutoff});
                for (std::uint32_t mip = 0; mip <= 3; ++mip) {
                    INFO(info(format).name << ", cutoff " << cutoff << ", mip " << mip);
                    CHECK_THAT(coverage(texels_of(cooked, mip), least),
                               WithinAbs(coverage(texels_of(image), least), 0.04));
                }
            }
        }
    }
}

TEST_CASE("white of any size stays white in every format and mip", "[T4]") {
    for (const PixelFormat format :
         {rgba8, rgba16, rgba16f, bc1, bc3, bc4, bc6h, bc7, astc4x4, astc6x6, astc8x8}) {
        for (const Size& size : {Size{120, 60}, Size{5, 3}}) {
            const TextureContent cooked =
                cook(flat(size.first, size.second, white), {.format = format});
            REQUIRE(size_of(cooked) == size);
            REQUIRE(cooked.description.mips == (size.first == 5 ? 3U : 7U));
            for (std::uint32_t mip = 0; mip < cooked.description.mips; ++mip) {
                INFO(info(format).name << ", mip " << mip);
                CHECK(largest_miss(exported(cooked, mip), white) == 0);
            }
        }
    }
}

TEST_CASE("a normal map has no curve, stays flat, and has unit mips", "[T6]") {
    const TextureSettings normal{.usage = TextureUsage::normal};
    const TextureContent level = cook(flat(8, 8, flat_normal), normal);
    CHECK_FALSE(level.description.srgb);
    CHECK(level.description.normal_map);
    CHECK(largest_miss(exported(level, 0), flat_normal) == 0);
    CHECK(largest_miss(exported(level, 3), flat_normal) == 0);

    const TextureSettings exact{.usage = TextureUsage::normal, .format = rgba8};
    const Rgba8 right{218, 128, 218, 255};
    CHECK(texels_of(cook(checker(2, right, {37, 128, 218, 255}), exact), 1) == Texels{flat_normal});
    // Halfway between flat and 45 degrees: the sine and cosine of 22.5 degrees.
    CHECK(largest_miss(texels_of(cook(checker(2, right, flat_normal), exact), 1),
                       {177, 128, 245, 255}) <= 1);
    CHECK(largest_miss(exported(cook(flat(4, 4, {173, 128, 173, 255}), normal)), right) <= 1);
}

TEST_CASE("a normal map with no blue gets its Z, and a grey one is read as heights") {
    const TextureSettings normal{.usage = TextureUsage::normal, .format = rgba8};
    CHECK(largest_miss(texels_of(cook(flat(2, 2, {218, 128, 0, 255}), normal)),
                       {218, 128, 218, 255}) <= 1);

    // Rises to the right and to the bottom, so the surface leans left and up.
    const TextureContent ramp = paint(64, 64, [](auto x, auto y) {
        const auto height = static_cast<std::uint8_t>(x % 8 * 16 + y % 8 * 16);
        return Rgba8{height, height, height, 255};
    });
    const Rgba8 middle = texels_of(cook(ramp, normal))[4 * 64 + 4];
    CHECK(largest_miss({middle}, {120, 135, 255, 255}) <= 1);
}

TEST_CASE("auto picks a format for the target, the usage and the image") {
    const auto picks = [](const TextureContent& image, TextureUsage usage) {
        return std::pair(cook(image, {.usage = usage}).description.format,
                         cook(image, {.usage = usage}, Target::mobile).description.format);
    };
    const TextureContent grey = checker(8, black, white);
    CHECK(picks(grey, TextureUsage::color) == std::pair(bc7, astc6x6));
    CHECK(picks(grey, TextureUsage::data) == std::pair(bc4, astc6x6));
    CHECK(picks(checker(8, black, red), TextureUsage::data) == std::pair(bc7, astc6x6));
    CHECK(picks(flat(8, 8, {9, 9, 9, 9}), TextureUsage::data) == std::pair(bc7, astc6x6));
    CHECK(picks(flat(8, 8, flat_normal), TextureUsage::normal) == std::pair(bc5, astc4x4));
    CHECK(picks(hdr(red), TextureUsage::color) == std::pair(bc6h, rgba16f));
    CHECK(picks(hdr(hidden_green), TextureUsage::color) == std::pair(rgba16f, rgba16f));
}

TEST_CASE("colour in a format with no sRGB form is stored as linear light") {
    const Rgba8 color{188, 64, 0, 255};
    const TextureContent cooked = hdr(color);
    CHECK_FALSE(cooked.description.srgb);
    CHECK_THAT(exporting::decode_image(rgba16f, 8, 8, cooked.mips[0])[0][0],
               WithinAbs(0.503, 0.001));
    CHECK(largest_miss(exported(cooked), color) == 0);
    CHECK(largest_miss(texels_of(cook(cooked, {.format = bc7})), color) == 0);
}

TEST_CASE("max_size and power_of_two set the size") {
    const TextureContent image = flat(100, 30, red);
    CHECK(size_of(cook(image, {.max_size = 100})) == Size{100, 30});
    CHECK(size_of(cook(image, {.max_size = 64})) == Size{64, 19});
    CHECK(size_of(cook(image, {.max_size = 1})) == Size{1, 1});
    CHECK(size_of(cook(image, {.power_of_two = true})) == Size{128, 32});
    CHECK(size_of(cook(image, {.max_size = 100, .power_of_two = true})) == Size{64, 16});
    CHECK(largest_miss(texels_of(cook(image, {.power_of_two = true})), red) == 0);
    CHECK(texels_of(cook(checker(8, black, white), {.max_size = 1})) ==
          Texels{{188, 188, 188, 255}});
    CHECK(cook(image, {.mipmaps = false}).mips.size() == 1);
}

TEST_CASE("a colour key becomes transparent and tints nothing") {
    const SettingValue list{SettingValue::List{{255.0}, {0.0}, {255.0}}};
    for (const SettingValue& key : {list, SettingValue{std::string("#FF00ff")}}) {
        MemoryContext context;
        context.setting_values = {{"color_key", key}, {"texture_format", {std::string("rgba8")}}};
        const TextureContent cooked =
            context.process<TextureProcessor>(checker(2, {255, 0, 255, 255}, red));
        CHECK(texels_of(cooked) == Texels{{}, red, red, {}});
        CHECK(texels_of(cooked, 1) == Texels{{255, 0, 0, 128}});
    }
    MemoryContext context;
    context.setting_values = {{"color_key", {std::string("magenta")}}};
    CHECK_THROWS_AS(context.settings<TextureSettings>(), SettingError);
}

TEST_CASE("authored blocks and mips pass through where the target can use them") {
    const TextureContent source = authored();
    CHECK(cook(source).mips == source.mips);
    CHECK(cook(source).description == source.description);
    CHECK(cook(source, {.alpha_cutoff = 0.5F, .power_of_two = true}).mips == source.mips);
    CHECK_FALSE(cook(source, {.usage = TextureUsage::data}).description.srgb);
    CHECK(cook(source, {.mipmaps = false}).mips == std::vector<Bytes>{source.mips[0]});
    CHECK(cook(source, {.max_size = 10}).mips ==
          std::vector<Bytes>{source.mips[1], source.mips[2]});
}

TEST_CASE("authored blocks are encoded again where they must be") {
    const TextureContent mobile = cook(authored(), {}, Target::mobile);
    CHECK(mobile.description.format == astc6x6);
    CHECK(largest_miss(texels_of(mobile, 0), red) == 0);
    CHECK(largest_miss(texels_of(mobile, 1), white) == 0);

    const TextureContent tiny = cook(authored(), {.max_size = 2});
    CHECK(size_of(tiny) == Size{2, 2});
    CHECK(texels_of(cook(authored(), {.color_key = ColorKey{255, 0, 0}}))[0] == Rgba8{});
}

TEST_CASE("each face of a cube is filtered and compressed alone") {
    TextureContent cube({.width = 8, .height = 8, .faces = 6, .srgb = true});
    for (std::uint32_t face = 0; face < 6; ++face)
        std::ranges::fill(cube.image(0, face), static_cast<std::byte>(40 * face));
    const TextureContent cooked = cook(cube);
    for (std::uint32_t face = 0; face < 6; ++face) {
        CHECK_THAT(exporting::decode_image(bc7, 1, 1, cooked.image(3, face))[0][0] * 255,
                   WithinAbs(40 * face, 0.01));
    }
}

TEST_CASE("an image that spans many tasks is whole") {
    const TextureContent image = paint(1030, 301, [](auto x, auto y) {
        return Rgba8{static_cast<std::uint8_t>(x / 5), static_cast<std::uint8_t>(y / 2), 9, 255};
    });
    const TextureContent exact = cook(image, {.format = rgba8});
    CHECK(largest_miss({texels_of(exact, 1).back()}, texels_of(image).back()) <= 1);
    CHECK(psnr(cook(image), image, 4) > 48);
}

TEST_CASE("content whose mips do not fit its description is refused") {
    TextureContent image = flat(4, 4, red);
    image.mips[0].pop_back();
    CHECK_THROWS_AS(cook(image), ContentError);
}
