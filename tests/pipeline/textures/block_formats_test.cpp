#include "sample_images.hpp"

#include <export/texture/texture_export.hpp>
#include <processors/texture/codecs/bc7/encoder.hpp>
#include <processors/texture/codecs/block_codecs.hpp>
#include <processors/texture/codecs/texels.hpp>
#include <support/catch.hpp>

#include <bit>
#include <cmath>
#include <random>
#include <set>

using namespace galley;
using namespace galley::pipeline;
using namespace galley::test;
using enum PixelFormat;

namespace {

TextureContent encode(const TextureContent& image, PixelFormat format,
                      const codecs::EncodeOptions& options = {}) {
    TextureContent blocks(
        {.format = format, .width = image.description.width, .height = image.description.height});
    codecs::encode_blocks(format, options, rows_of(image), blocks.mips[0]);
    return blocks;
}

/// Noise whose strength and alpha change from block to block, at a size with partial blocks.
TextureContent noise(bool opaque) {
    std::mt19937 random(7);
    return paint(61, 34, [&](auto x, auto y) {
        const auto level = [&] {
            return static_cast<std::uint8_t>(random() % (2U << (x / 4 % 8)) + (y / 4 % 3) * 127);
        };
        return Rgba8{level(), level(), level(), opaque ? std::uint8_t{255} : level()};
    });
}

std::vector<TextureContent> varied_images() {
    return {photo_like(64),  flat_atlas(64), gradient(64),
            translucent(64), noise(true),    noise(false)};
}

}  // namespace

TEST_CASE("BC7 has the same bytes on every instruction set") {
    for (const TextureContent& image : varied_images()) {
        for (const bool best : {false, true}) {
            const Bytes expected = encode(image, bc7, {.best = best}).mips[0];
            for (const codecs::bc7::SimdTarget& target : codecs::bc7::simd_targets()) {
                INFO(target.name);
                Bytes blocks(expected.size());
                codecs::bc7::encode(rows_of(image), best, blocks, target);
                CHECK(blocks == expected);
            }
        }
    }
}

TEST_CASE("each BC7 search knows the error that its blocks decode with") {
    using codecs::bc7::Search;
    std::set<int> modes;
    for (const bool opaque : {true, false}) {
        const TextureContent image = noise(opaque);
        for (const Search search :
             {Search::one_line, Search::lone_channel, Search::two_subsets, Search::three_subsets}) {
            if (search == Search::three_subsets && !opaque) continue;
            for (std::size_t index = 0; index < rows_of(image).block_count(); ++index) {
                codecs::bc7::Candidate block{rows_of(image).block<Rgba8>(index), {}, 1e9F};
                codecs::bc7::simd_targets().front().improve({search, opaque, {4, 2, true}},
                                                            std::array{&block});

                codecs::BlockTexels<Rgba8> decoded;
                codecs::decode_blocks(bc7, std::as_bytes(std::span(block.words)), 4, 4,
                                      std::as_writable_bytes(std::span(decoded)));
                double error = 0;
                for (std::size_t i = 0; i < 64; ++i)
                    error += std::pow(decoded[i / 4][i % 4] - block.texels[i / 4][i % 4], 2);
                REQUIRE(error == block.error);
                modes.insert(std::countr_zero(block.words[0]));
            }
        }
    }
    CHECK(modes.size() == 8);
}

TEST_CASE("BC7 keeps its quality on what games have") {
    struct Floor {
        TextureContent image;
        std::size_t channels;
        double standard;
        double best;
    };
    for (const Floor& floor :
         {Floor{photo_like(128), 3, 44.9, 45.3}, Floor{flat_atlas(128), 3, 56, 59.5},
          Floor{gradient(128), 3, 52.2, 54.7}, Floor{translucent(128), 4, 39.2, 39.4}}) {
        CHECK(psnr(encode(floor.image, bc7), floor.image, floor.channels) > floor.standard);
        CHECK(psnr(encode(floor.image, bc7, {.best = true}), floor.image, floor.channels) >
              floor.best);
    }
}

TEST_CASE("each format on request is near its source") {
    const TextureContent image = translucent(64);
    CHECK(psnr(encode(image, bc1), image, 3) > 35);
    CHECK(psnr(encode(image, bc3), image, 4) > 36);
    CHECK(psnr(encode(image, bc4), image, 1) > 43);
    CHECK(psnr(encode(image, bc5), image, 2) > 43);
    CHECK(psnr(encode(image, astc4x4), image, 4) > 38);
    CHECK(psnr(encode(image, astc6x6), image, 4) > 33);
    CHECK(psnr(encode(image, astc8x8), image, 4) > 29);
}

TEST_CASE("an opaque image stays exactly opaque") {
    for (const PixelFormat format : {bc1, bc3, bc7, astc4x4, astc6x6, astc8x8}) {
        for (const bool best : {false, true}) {
            INFO(info(format).name);
            const auto texels =
                texels_of(encode(noise(true), format, {.best = best, .least_visible_alpha = 128}));
            CHECK(std::ranges::all_of(texels, [](Rgba8 texel) { return texel[3] == 255; }));
        }
    }
}

TEST_CASE("BC1 makes exactly the texels under the cutoff transparent") {
    const TextureContent image = translucent(32);
    const std::vector<Rgba8> source = texels_of(image);
    const std::vector<Rgba8> decoded = texels_of(encode(image, bc1, {.least_visible_alpha = 100}));
    for (std::size_t i = 0; i < source.size(); ++i) {
        REQUIRE(decoded[i][3] == (source[i][3] >= 100 ? 255 : 0));
        if (decoded[i][3] != 0) REQUIRE(std::abs(decoded[i][1] - source[i][1]) < 40);
    }
}

TEST_CASE("BC7 keeps a cutout's clear texels clear and its solid ones solid") {
    std::mt19937 random(3);
    const std::vector<Rgba8> colors = texels_of(photo_like(64));
    const TextureContent image = paint(61, 64, [&](auto x, auto y) {
        Rgba8 texel = colors[y * 64 + x];
        if (y < 16 || random() % 2 == 0)
            texel = {static_cast<std::uint8_t>(random() % 40), texel[1], 9, 0};
        return texel;
    });
    const std::vector<Rgba8> source = texels_of(image);
    const TextureContent blocks =
        encode(image, bc7, {.best = GENERATE(false, true), .least_visible_alpha = 128});
    const std::vector<Rgba8> decoded = texels_of(blocks);
    for (std::size_t i = 0; i < source.size(); ++i) REQUIRE(decoded[i][3] == source[i][3]);
    CHECK(psnr(blocks, image, 3) > 27);
}

TEST_CASE("BC6H keeps relative error small from dim to very bright") {
    constexpr std::uint32_t side = 128;
    std::vector<codecs::Texel> source(std::size_t{side} * side);
    for (std::size_t i = 0; i < source.size(); ++i) {
        // Each band of rows spans more stops than the last, to need each of the encoder's modes.
        const float stops = std::exp2(static_cast<float>(i / side / 4 % 8) - 2.5F);
        const float light = std::exp2((static_cast<float>(i % side) / side - 0.5F) * stops);
        source[i] = codecs::Texel{8, 4, 2, 0} * light + codecs::Texel{0, 0, 0, 1};
    }
    TextureContent image({.format = rgba16f, .width = side, .height = side});
    codecs::store_texels(source, {rgba16f}, image.mips[0]);

    const auto decoded = exporting::decode_image(bc6h, side, side, encode(image, bc6h).mips[0]);
    float worst = 0;
    for (std::size_t i = 0; i < source.size(); ++i) {
        for (int c = 0; c < 4; ++c)
            worst = std::max(worst, std::abs(decoded[i][c] / source[i][c] - 1));
    }
    CHECK(worst < 0.02F);
}
