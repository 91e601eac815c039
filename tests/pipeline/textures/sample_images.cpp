#include "sample_images.hpp"

#include <processors/texture/codecs/block_codecs.hpp>

#include <spng.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <stdexcept>

namespace galley::test {

namespace {

/// From 0 to 255.
int hash(std::uint32_t x, std::uint32_t y, std::uint32_t seed) {
    std::uint32_t bits = x * 0x9e3779b1U + y * 0x85ebca6bU + seed * 0xc2b2ae35U;
    for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 15U) * 0x2c1b3c6dU;
    return static_cast<int>(bits >> 24U);
}

/// Random values `cell` texels apart, blended.
int smooth_noise(std::uint32_t x, std::uint32_t y, int cell, std::uint32_t seed) {
    const int right = static_cast<int>(x) % cell;
    const int down = static_cast<int>(y) % cell;
    const auto row = [&](std::uint32_t at) {
        return hash(x / cell, at, seed) * (cell - right) + hash(x / cell + 1, at, seed) * right;
    };
    return (row(y / cell) * (cell - down) + row(y / cell + 1) * down) / (cell * cell);
}

std::uint8_t to_level(int value) { return std::clamp(value, 0, 255); }

Rgba8 photo_texel(std::uint32_t x, std::uint32_t y) {
    const std::uint32_t patch = smooth_noise(x, y, 37, 1) / 48;
    const int light = smooth_noise(x, y, 23, 2) / 2 + smooth_noise(x, y, 3, 3) / 5 - 40;
    Rgba8 texel{0, 0, 0, 255};
    for (std::uint32_t c = 0; c < 3; ++c) {
        texel[c] = to_level(light + hash(patch, c, 4) / 2 + smooth_noise(x, y, 7, 5 + c) / 12 +
                            hash(x, y, c) / 100);
    }
    return texel;
}

void check(int status) {
    if (status != 0) throw std::runtime_error(spng_strerror(status));
}

int append_to_string(spng_ctx* /*png*/, void* file, void* bytes, std::size_t size) {
    static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), size);
    return 0;
}

}  // namespace

TextureContent paint(std::uint32_t width, std::uint32_t height,
                     const std::function<Rgba8(std::uint32_t, std::uint32_t)>& color) {
    TextureContent image({.width = width, .height = height, .srgb = true});
    auto* texel = reinterpret_cast<Rgba8*>(image.mips[0].data());
    for (std::uint32_t y = 0; y < height; ++y) {
        for (std::uint32_t x = 0; x < width; ++x) *texel++ = color(x, y);
    }
    return image;
}

TextureContent flat(std::uint32_t width, std::uint32_t height, Rgba8 color) {
    return paint(width, height, [&](auto /*x*/, auto /*y*/) { return color; });
}

TextureContent checker(std::uint32_t side, Rgba8 even, Rgba8 odd) {
    return paint(side, side, [&](auto x, auto y) { return (x + y) % 2 == 0 ? even : odd; });
}

TextureContent photo_like(std::uint32_t side) { return paint(side, side, photo_texel); }

TextureContent flat_atlas(std::uint32_t side) {
    return paint(side, side, [](auto x, auto y) {
        const auto level = [&](std::uint32_t c) {
            return to_level(hash((x + y / 14 * 5) / 22, y / 14, c));
        };
        return Rgba8{level(0), level(1), level(2), 255};
    });
}

TextureContent gradient(std::uint32_t side) {
    return paint(side, side, [](auto x, auto y) {
        const auto level = [&](std::uint32_t c) { return to_level(smooth_noise(x, y, 90, c)); };
        return Rgba8{level(0), level(1), level(2), 255};
    });
}

TextureContent translucent(std::uint32_t side) {
    return paint(side, side, [](auto x, auto y) {
        Rgba8 texel = photo_texel(x, y);
        texel[3] = to_level((smooth_noise(x, y, 13, 9) - 128) * (x % 64 < 32 ? 2 : 12) + 128);
        return texel;
    });
}

pipeline::codecs::Rows rows_of(const TextureContent& rgba8) {
    return {rgba8.image(0), rgba8.description.width, rgba8.description.height};
}

std::vector<Rgba8> texels_of(const TextureContent& texture, std::uint32_t mip) {
    const format::TextureDescription& shape = texture.description;
    if (pipeline::codecs::uncompressed_form(shape.format) != format::PixelFormat::rgba8) {
        throw std::invalid_argument("the texture does not have 8-bit texels");
    }
    std::vector<Rgba8> texels(std::size_t{shape.mip_width(mip)} * shape.mip_height(mip));
    const auto bytes = std::as_writable_bytes(std::span(texels));
    if (shape.format == format::PixelFormat::rgba8) {
        std::ranges::copy(texture.image(mip), bytes.begin());
    } else {
        pipeline::codecs::decode_blocks(shape.format, texture.image(mip), shape.mip_width(mip),
                                        shape.mip_height(mip), bytes);
    }
    return texels;
}

double psnr(const TextureContent& a, const TextureContent& b, std::size_t channels) {
    const std::vector<Rgba8> first = texels_of(a);
    const std::vector<Rgba8> second = texels_of(b);
    double squares = 1e-3;
    for (std::size_t i = 0; i < first.size(); ++i) {
        for (std::size_t c = 0; c < channels; ++c)
            squares += std::pow(first[i][c] - second.at(i)[c], 2);
    }
    return 10 * std::log10(255.0 * 255 * first.size() * channels / squares);
}

std::string png_file(const PngHeader& header, std::string_view rows) {
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> png(spng_ctx_new(SPNG_CTX_ENCODER),
                                                                  spng_ctx_free);
    std::string file;
    check(spng_set_png_stream(png.get(), append_to_string, &file));
    spng_ihdr ihdr{header.width,     header.height, header.depth, header.color_type, 0, 0,
                   header.interlaced};
    check(spng_set_ihdr(png.get(), &ihdr));
    if (header.filter)
        check(spng_set_option(png.get(), SPNG_FILTER_CHOICE,
                              SPNG_FILTER_CHOICE_NONE << *header.filter));
    if (!header.palette.empty()) {
        spng_plte colors{};
        spng_trns alphas{};
        for (const Rgba8& entry : header.palette) {
            alphas.type3_alpha[colors.n_entries] = entry[3];
            colors.entries[colors.n_entries++] = {entry[0], entry[1], entry[2], 0};
            if (entry[3] != 255) alphas.n_type3_entries = colors.n_entries;
        }
        check(spng_set_plte(png.get(), &colors));
        if (alphas.n_type3_entries != 0) check(spng_set_trns(png.get(), &alphas));
    }
    check(
        spng_encode_image(png.get(), rows.data(), rows.size(), SPNG_FMT_RAW, SPNG_ENCODE_FINALIZE));
    return file;
}

}  // namespace galley::test
