// BC7's quality and speed beside stb_dxt's BC1, and the whole path from a large PNG to its cooked
// file. Takes a folder of photographs, or else generates an image.
#include <galley/pipeline/image_importer.hpp>
#include <pipeline/textures/sample_images.hpp>
#include <processors/texture/codecs/bc7/encoder.hpp>
#include <support/paths.hpp>
#include <support/run_program.hpp>
#include <support/scratch_folder.hpp>

#include <fmt/core.h>
#include <spng.h>
#define STB_DXT_IMPLEMENTATION
#define STB_DXT_STATIC
#include <stb/stb_dxt.h>

#include <algorithm>
#include <ctime>
#include <limits>
#include <stdexcept>

using namespace galley;
using namespace galley::pipeline;
using namespace galley::test;

namespace {

constexpr int repeats = 5;

double least_seconds(clockid_t clock, const std::function<void()>& work) {
    const auto now = [&] {
        timespec time{};
        clock_gettime(clock, &time);
        return time.tv_sec + time.tv_nsec * 1e-9;
    };
    double least = std::numeric_limits<double>::max();
    for (int run = 0; run < repeats; ++run) {
        const double start = now();
        work();
        least = std::min(least, now() - start);
    }
    return least;
}

TextureContent decode(const std::string& file) {
    return decode_image_file(std::as_bytes(std::span(file)));
}

std::vector<TextureContent> read_photos(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(folder), {});
    std::ranges::sort(files);
    std::vector<TextureContent> photos;
    for (const std::filesystem::path& file : files) {
        if (file.extension() != ".png") continue;
        TextureContent photo = decode(read_file(file));
        if (photo.description.format == PixelFormat::rgba8) photos.push_back(std::move(photo));
    }
    if (photos.empty()) throw std::runtime_error("no 8-bit .png files in " + folder.string());
    return photos;
}

double stb_dxt_seconds(const TextureContent& image) {
    const codecs::Rows rows = rows_of(image);
    std::vector<std::array<unsigned char, 8>> blocks(rows.block_count());
    return least_seconds(CLOCK_THREAD_CPUTIME_ID, [&] {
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
                seconds += least_seconds(CLOCK_THREAD_CPUTIME_ID, [&] {
                    codecs::bc7::encode(rows, best, blocks.mips[0], target);
                });
                decibels += psnr(blocks, image, channels) / images.size();
            }
            speeds += fmt::format("  {} {:.2f}x", target.name, peer / seconds);
        }
        fmt::print("{:<12} {:<8} {:.2f} dB {}  (stb_dxt {:.0f} Mpixel/s)\n", name,
                   best ? "best" : "default", decibels, speeds, megapixels / peer);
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

    const double library = least_seconds(CLOCK_MONOTONIC, [&] { decode_with_spng(png, side); });
    const double own = least_seconds(CLOCK_MONOTONIC, [&] { decode(png); });
    double peak_bytes = 0;
    const double cooking = least_seconds(CLOCK_MONOTONIC, [&] {
        const ProgramResult run =
            run_program({"time", "-f", "%M", program("galley"), "cook", "large.png", "-o", "out"},
                        folder.path());
        if (run.status != 0) throw std::runtime_error(run.err);
        peak_bytes = std::max(peak_bytes, std::stod(run.err) * 1024);
    });
    fmt::print("\n`galley cook` of a {0}x{0} PNG: {1:.0f} ms\n", side, cooking * 1e3);
    fmt::print("  {:.2f}x spng's decode alone, {:.0f} ms (target: under 1.5)\n", cooking / library,
               library * 1e3);
    fmt::print("  {:.2f}x galley's own decode alone, {:.0f} ms\n", cooking / own, own * 1e3);
    fmt::print("  {:.2f} bytes of memory for each byte of RGBA (target: under 4)\n",
               peak_bytes / (4.0 * side * side));
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<TextureContent> photos =
        argc > 1 ? read_photos(argv[1]) : std::vector{photo_like(768)};
    fmt::print(
        "BC7 on one core, with speed as a multiple of stb_dxt's BC1. The targets on six Kodak\n"
        "photographs are 43.49 dB at 1.55x by default, and 44.92 dB at 0.30x for best.\n\n");
    compare_encoders(argc > 1 ? "photographs" : "photo-like", photos, 3);
    compare_encoders("alpha", {translucent(256)}, 4);
    compare_encoders("flat atlas", {flat_atlas(256)}, 3);
    compare_encoders("gradient", {gradient(256)}, 3);
    time_whole_path(photos);
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
}
