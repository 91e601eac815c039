// BC7's quality and speed beside stb_dxt's BC1, and the whole path from a large PNG to its cooked
// file. Takes a folder of photographs, or else generates an image.
#include "bench.hpp"

#include <galley/pipeline/image_importer.hpp>
#include <pipeline/textures/sample_images.hpp>
#include <processors/texture/codecs/bc7/encoder.hpp>
#include <support/scratch_folder.hpp>

#include <fmt/core.h>
#include <spng.h>
#define STB_DXT_IMPLEMENTATION
#define STB_DXT_STATIC
#include <stb/stb_dxt.h>

#include <algorithm>
#include <stdexcept>

namespace galley::bench {

using namespace galley::pipeline;
using namespace galley::test;

namespace {

double cpu_seconds(const std::function<void()>& work) {
    return least_seconds(work, CLOCK_THREAD_CPUTIME_ID);
}

TextureContent decode(const std::string& file) {
    return decode_image_file(std::as_bytes(std::span(file)));
}

std::vector<TextureContent> read_photos(const Path& folder) {
    std::vector<TextureContent> photos;
    for (const Path& file : files_under(folder, ".png")) {
        TextureContent photo = decode(read_file(file));
        if (photo.description.format == PixelFormat::rgba8) photos.push_back(std::move(photo));
    }
    if (photos.empty()) photos.push_back(photo_like(768));
    return photos;
}

double stb_dxt_seconds(const TextureContent& image) {
    const codecs::Rows rows = rows_of(image);
    std::vector<std::array<unsigned char, 8>> blocks(rows.block_count());
    return cpu_seconds([&] {
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            const auto texels = rows.block<Rgba8>(i);
            stb_compress_dxt_block(blocks[i].data(),
                                   reinterpret_cast<const unsigned char*>(&texels), 0,
                                   STB_DXT_NORMAL);
        }
    });
}

/// Prints a row for each quality: the mean PSNR, and the speed of each instruction set.
void compare_encoders(std::string_view name, const std::vector<TextureContent>& images,
                      std::size_t channels) {
    double peer = 0;
    double megapixels = 0;
    for (const TextureContent& image : images) {
        peer += stb_dxt_seconds(image);
        megapixels += image.description.width * 1e-6 * image.description.height;
    }
    for (const bool best : {false, true}) {
        std::string speeds;
        double decibels = 0;
        for (const codecs::bc7::SimdTarget& target : codecs::bc7::simd_targets()) {
            double seconds = 0;
            decibels = 0;
            for (const TextureContent& image : images) {
                const codecs::Rows rows = rows_of(image);
                TextureContent blocks(
                    {.format = PixelFormat::bc7, .width = rows.width, .height = rows.height});
                seconds +=
                    cpu_seconds([&] { codecs::bc7::encode(rows, best, blocks.mips[0], target); });
                decibels += psnr(blocks, image, channels) / images.size();
            }
            speeds += fmt::format("{}{:.2f}x {}", speeds.empty() ? "" : ", ", peer / seconds,
                                  target.name);
        }
        print_row(fmt::format("BC7 `{}` on one core, {}", best ? "best" : "default", name),
                  fmt::format("{:.2f} dB", decibels),
                  fmt::format("stb_dxt's BC1, {:.0f} Mpixel/s", megapixels / peer), speeds);
    }
}

/// An RGB file in which the photographs repeat.
std::string tiled_png(const std::vector<TextureContent>& photos, std::uint32_t side) {
    const TextureDescription& tile = photos.front().description;
    std::string rows;
    rows.reserve(std::size_t{3} * side * side);
    for (std::uint32_t y = 0; y < side; ++y) {
        for (std::uint32_t x = 0; x < side; ++x) {
            const codecs::Rows photo =
                rows_of(photos[(x / tile.width + y / tile.height) % photos.size()]);
            // Each copy is shifted down, so that deflate finds no row that repeats itself.
            const std::size_t row = (y + x / tile.width * 37) % photo.height;
            const std::size_t at = row * photo.width + x % tile.width % photo.width;
            rows.append(reinterpret_cast<const char*>(&photo.bytes[at * 4]), 3);
        }
    }
    return png_file({side, side, 8, 2}, rows);
}

void decode_with_spng(const std::string& file, std::size_t side) {
    Bytes texels(side * side * 4);
    spng_ctx* png = spng_ctx_new(0);
    spng_set_png_buffer(png, file.data(), file.size());
    const int status = spng_decode_image(png, texels.data(), texels.size(), SPNG_FMT_RGBA8, 0);
    spng_ctx_free(png);
    if (status != 0) throw std::runtime_error(spng_strerror(status));
}

void time_whole_path(const std::vector<TextureContent>& photos) {
    constexpr std::uint32_t side = 4096;
    const ScratchFolder folder;
    const std::string png = tiled_png(photos, side);
    folder.write("large.png", png);

    const double library = least_seconds([&] { decode_with_spng(png, side); });
    const double own = least_seconds([&] { decode(png); });
    const Cost cooking = race(folder.path(), {"galley cook large.png -o out"})[0];
    print_row(
        fmt::format("`galley cook` of a {0}x{0} PNG", side), milliseconds(cooking.seconds),
        "spng's decode alone, " + milliseconds(library),
        fmt::format(
            "{:.2f} of its time, {:.2f} of galley's own decode; {:.1f} bytes for each of RGBA",
            cooking.seconds / library, cooking.seconds / own,
            cooking.peak_bytes / (4.0 * side * side)));
}

}  // namespace

void textures(const Path& folder) {
    const std::vector<TextureContent> photos = read_photos(folder);
    compare_encoders("photographs", photos, 3);
    compare_encoders("alpha", {translucent(256)}, 4);
    compare_encoders("flat atlas", {flat_atlas(256)}, 3);
    compare_encoders("gradient", {gradient(256)}, 3);
    time_whole_path(photos);
}

}  // namespace galley::bench
