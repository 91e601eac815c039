#include "sample_images.hpp"

#include <export/texture/texture_export.hpp>
#include <galley/pipeline/image_importer.hpp>
#include <galley/pipeline/texture_processor.hpp>
#include <support/catch.hpp>
#include <support/memory_context.hpp>
#include <support/saved_inputs.hpp>

#include <libdeflate.h>
#include <webp/encode.h>
#include <zstd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <random>

#include <jpeglib.h>

using namespace galley;
using namespace galley::pipeline;
using namespace galley::test;
using namespace std::string_literals;

namespace {

using Texels = std::vector<Rgba8>;

std::span<const std::byte> bytes_of(const std::string& file) {
    return std::as_bytes(std::span(file));
}
TextureContent decode(const std::string& file) {
    save_input("a.image", file);
    return decode_image_file(bytes_of(file));
}

std::string little(std::size_t size, std::initializer_list<std::uint64_t> values) {
    std::string bytes;
    for (const std::uint64_t value : values) {
        for (std::size_t i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
    }
    return bytes;
}

std::string patched(std::string file, std::size_t at, const std::string& bytes) {
    return file.replace(at, bytes.size(), bytes);
}

/// The texels of `rgba8` with only the channels in `order`, such as "bgr".
std::string channels(const TextureContent& rgba8, std::string_view order) {
    std::string bytes;
    for (const Rgba8& texel : texels_of(rgba8)) {
        for (const char name : order)
            bytes += static_cast<char>(texel[std::string_view("rgba").find(name)]);
    }
    return bytes;
}

std::string tga_file(std::uint32_t width, std::uint32_t height, unsigned bits, unsigned descriptor,
                     const std::string& data, unsigned type = 2) {
    return little(1, {0, 0, type}) + std::string(9, '\0') + little(2, {width, height}) +
           little(1, {bits, descriptor}) + data;
}

/// `tables` are its masks or its palette.
std::string bmp_file(std::uint32_t width, std::int32_t height, unsigned bits, unsigned compression,
                     const std::string& tables, const std::string& data) {
    return "BM" +
           little(4, {0, 0, 54 + tables.size(), 40, width, static_cast<std::uint32_t>(height)}) +
           little(2, {1, bits}) + little(4, {compression, 0, 0, 0, 0, 0}) + tables + data;
}

/// Its reds are `a` to `d`.
const std::string bmp_palette = little(4, {'a' << 16, 'b' << 16, 'c' << 16, 'd' << 16});

std::string jpeg_file(const TextureContent& image, bool progressive) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct info{};
    info.err = jpeg_std_error(&errors);
    jpeg_create_compress(&info);
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&info, &bytes, &size);
    info.image_width = image.description.width;
    info.image_height = image.description.height;
    info.input_components = 4;
    info.in_color_space = JCS_EXT_RGBA;
    jpeg_set_defaults(&info);
    jpeg_set_quality(&info, 98, TRUE);
    if (progressive) jpeg_simple_progression(&info);
    jpeg_start_compress(&info, TRUE);
    Texels texels = texels_of(image);
    while (info.next_scanline < info.image_height) {
        JSAMPROW row = texels[std::size_t{info.next_scanline} * info.image_width].data();
        jpeg_write_scanlines(&info, &row, 1);
    }
    jpeg_finish_compress(&info);
    std::string file(bytes, bytes + size);
    jpeg_destroy_compress(&info);
    std::free(bytes);
    return file;
}

std::string webp_file(const TextureContent& image) {
    std::uint8_t* bytes = nullptr;
    const int width = static_cast<int>(image.description.width);
    const std::size_t size =
        WebPEncodeLosslessRGBA(texels_of(image)[0].data(), width,
                               static_cast<int>(image.description.height), width * 4, &bytes);
    std::string file(bytes, bytes + size);
    WebPFree(bytes);
    return file;
}

/// A header in Direct3D 9's style. `pixel_format` is its flags, code, bit count and masks.
std::string dds_file(std::uint32_t width, std::uint32_t height, const std::string& pixel_format,
                     const std::string& data) {
    std::string file = "DDS " + little(4, {124, 0x1007, height, width});
    file.resize(76);
    file += little(4, {32}) + pixel_format;
    file.resize(128);
    return file + data;
}

/// Grey if it has fewer than 3 planes. `data` starts with its compression.
std::string psd_file(std::uint32_t width, std::uint32_t height, unsigned planes, unsigned depth,
                     const std::string& layers, const std::string& data) {
    const auto big = [](std::size_t size, std::uint64_t value) {
        const std::string bytes = little(size, {value});
        return std::string(bytes.rbegin(), bytes.rend());
    };
    return "8BPS" + big(2, 1) + big(6, 0) + big(2, planes) + big(4, height) + big(4, width) +
           big(2, depth) + big(2, planes < 3 ? 1 : 3) + big(8, 0) + big(4, layers.size()) + layers +
           data;
}

/// 4x1 grey, as a run of three and one more.
std::string packed_psd_file() { return psd_file(4, 1, 1, 8, "", "\0\1\0\5\x80\xfe\7\0\11"s); }

exporting::TextureData data_of(const TextureContent& texture) {
    return {texture.description, {texture.mips.begin(), texture.mips.end()}};
}

/// One opaque 8x8 image in each lossless kind of file.
std::map<std::string, std::string> lossless_files(const TextureContent& image) {
    const std::string rgb = channels(image, "rgb");
    const std::string bgr = channels(image, "bgr");
    return {
        {"PNG", png_file({8, 8, 8, 2}, rgb)},
        {"interlaced PNG", png_file({8, 8, 8, 2, true}, rgb)},
        {"TGA", tga_file(8, 8, 24, 0x20, bgr)},
        {"run-length TGA", tga_file(8, 8, 24, 0x20, '\x3f' + bgr, 10)},
        {"BMP", bmp_file(8, -8, 24, 0, "", bgr)},
        {"WebP", webp_file(image)},
        {"PSD",
         psd_file(8, 8, 3, 8, "",
                  "\0\0"s + channels(image, "r") + channels(image, "g") + channels(image, "b"))},
        {"DDS", dds_file(8, 8, little(4, {0x40, 0, 24, 0xff0000, 0xff00, 0xff}), bgr)},
        {"KTX2", exporting::texture_to_ktx2(data_of(image))},
    };
}

/// 8x2, with run-length rows of (1, 0.5, 4).
std::string radiance_file() {
    const std::string row = "\2\2\0\10\x88\x20\x88\x10\x88\x80\x88\x83"s;
    return "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n" + row + row;
}

std::map<std::string, std::string> files_of_every_kind() {
    std::map<std::string, std::string> files = lossless_files(photo_like(8));
    files["JPEG"] = jpeg_file(photo_like(16), false);
    files["progressive JPEG"] = jpeg_file(photo_like(16), true);
    files["run-length PSD"] = packed_psd_file();
    files["run-length BMP"] = bmp_file(3, 2, 8, 1, bmp_palette, "\3\1\0\0\0\3\1\2\3\0"s);
    files["Radiance"] = radiance_file();
    return files;
}

TextureContent random_blocks(const TextureDescription& shape) {
    TextureContent texture(shape);
    std::mt19937 random(1);
    for (Bytes& mip : texture.mips)
        std::ranges::generate(mip, [&] { return static_cast<std::byte>(random()); });
    return texture;
}

}  // namespace

TEST_CASE("the content of a file decides how it is read, not its name") {
    const TextureContent image = photo_like(8);
    for (const auto& [kind, file] : lossless_files(image)) {
        INFO(kind);
        MemoryContext context;
        CHECK(texels_of(context.import<ImageImporter>("a.jpg", file)) == texels_of(image));
    }
}

TEST_CASE("baseline and progressive JPEGs give the same pixels") {
    const TextureContent image = gradient(32);
    const TextureContent baseline = decode(jpeg_file(image, false));
    CHECK(psnr(baseline, image, 4) > 40);
    CHECK(decode(jpeg_file(image, true)).mips == baseline.mips);
}

TEST_CASE("stray bytes between a JPEG's segments do no harm") {
    const std::string clean = jpeg_file(gradient(16), false);
    std::string padded = clean;
    padded.insert(clean.find("\xff\xda"), "\0\0\0"s);
    CHECK(decode(padded).mips == decode(clean).mips);
}

TEST_CASE("PNGs of each depth and colour type are read") {
    const Rgba8 red{255, 0, 0, 0};
    const Rgba8 blue{0, 0, 255, 255};
    CHECK(texels_of(decode(png_file({2, 1, 1, 0}, "\x80"))) ==
          Texels{{255, 255, 255, 255}, {0, 0, 0, 255}});
    CHECK(texels_of(decode(png_file({1, 1, 4, 0}, "\x70"))) == Texels{{119, 119, 119, 255}});
    CHECK(texels_of(decode(png_file({1, 1, 8, 4}, "\x10\x20"))) == Texels{{16, 16, 16, 32}});
    CHECK(texels_of(decode(png_file({2, 1, 2, 3, false, {red, blue}}, "\x40"))) ==
          Texels{blue, red});
}

TEST_CASE("each PNG filter is undone, for each number of channels") {
    // Few levels, so that the Paeth filter meets every kind of tie.
    std::mt19937 random(3);
    const auto level = [&] { return static_cast<std::uint8_t>(random() % 7 + 252); };
    const std::map<std::string, std::uint8_t> color_types{
        {"r", 0}, {"ra", 4}, {"rgb", 2}, {"rgba", 6}};
    for (const auto& [order, color_type] : color_types) {
        for (const std::uint32_t width : {1, 53}) {
            const TextureContent image = paint(width, 40, [&, count = order.size()](auto, auto) {
                Rgba8 texel{level(), level(), level(),
                            count % 2 == 0 ? level() : std::uint8_t{255}};
                if (count < 3) texel[1] = texel[2] = texel[0];
                return texel;
            });
            for (int filter = 0; filter < 5; ++filter) {
                INFO(order << ", filter " << filter);
                const PngHeader header{
                    .width = width, .height = 40, .color_type = color_type, .filter = filter};
                CHECK(decode(png_file(header, channels(image, order))).mips == image.mips);
            }
        }
    }
}

TEST_CASE("a 16-bit PNG is scaled to 8 bits, and stays 16-bit as data", "[T5]") {
    const TextureContent image = decode(png_file({1, 1, 16, 2}, "\xff\xff\x80\x80\0\0"s));
    MemoryContext context;
    CHECK(texels_of(context.process<TextureProcessor>(image, {})) == Texels{{255, 128, 0, 255}});

    const TextureContent grey = decode(png_file({1, 1, 16, 0}, "\x12\x34"));
    const TextureContent data =
        context.process<TextureProcessor>(grey, {.usage = TextureUsage::data});
    CHECK(data.description.format == PixelFormat::rgba16);
    CHECK(std::ranges::equal(data.mips[0], bytes_of(little(2, {0x1234, 0x1234, 0x1234, 0xffff}))));
}

TEST_CASE("a TGA is read from whichever corner it starts at") {
    const auto greys = [](unsigned descriptor) {
        return channels(decode(tga_file(2, 2, 8, descriptor, "abcd", 3)), "r");
    };
    CHECK(greys(0x00) == "cdab");
    CHECK(greys(0x10) == "dcba");
    CHECK(greys(0x20) == "abcd");
    CHECK(greys(0x30) == "badc");
}

TEST_CASE("a 32-bit TGA that declares no alpha and leaves it blank is opaque") {
    CHECK(texels_of(decode(tga_file(1, 1, 32, 0, "\1\2\3\0"s))) == Texels{{3, 2, 1, 255}});
    CHECK(texels_of(decode(tga_file(1, 1, 32, 0, "\1\2\3\4"))) == Texels{{3, 2, 1, 4}});
    CHECK(texels_of(decode(tga_file(1, 1, 32, 8, "\1\2\3\0"s))) == Texels{{3, 2, 1, 0}});
}

TEST_CASE("the spare bit of a 16-bit TGA is alpha if it is declared and ever set") {
    const std::string red_and_blue = little(2, {0xfc00, 0x001f});
    CHECK(texels_of(decode(tga_file(2, 1, 16, 1, red_and_blue))) ==
          Texels{{255, 0, 0, 255}, {0, 0, 255, 0}});
    CHECK(channels(decode(tga_file(2, 1, 16, 0, red_and_blue)), "a") == "\xff\xff");
    CHECK(texels_of(decode(tga_file(1, 1, 16, 1, little(2, {0x03e0})))) ==
          Texels{{0, 255, 0, 255}});
}

TEST_CASE("a TGA's palette may start at any index, and its runs may cross rows") {
    const std::string header = little(1, {2, 1, 9}) + little(2, {5, 2}) + little(1, {24}) +
                               little(2, {0, 0, 2, 2}) + little(1, {8, 0x20});
    CHECK(channels(decode(header + "id" + "..a..b" + "\x82\6\0\5"s), "r") == "bbba");
}

TEST_CASE("a BMP may have a palette of any size, or runs") {
    const auto reds = [](const std::string& file) { return channels(decode(file), "r"); };
    CHECK(reds(bmp_file(3, 2, 1, 0, bmp_palette, "\xa0...\x60"s)) == "abbbab");
    CHECK(reds(bmp_file(4, 1, 2, 0, bmp_palette, "\x1b")) == "abcd");
    CHECK(reds(bmp_file(3, 1, 4, 0, bmp_palette, "\x32\x90")) == "dc\0"s);
    CHECK(reds(bmp_file(3, 2, 8, 1, bmp_palette, "\4\1\0\0\0\3\1\2\3\0\0\1"s)) == "bcdbbb");
    CHECK(reds(bmp_file(4, 2, 4, 2, bmp_palette, "\3\x12\0\2\0\1\1\x30\0\1"s)) == "aaadbcba");
    // OS/2's, with two colours for eight bits.
    CHECK(reds("BM" + little(4, {0, 0, 32, 12}) + little(2, {2, 1, 1, 8}) + "..a..b\1\0"s) == "ba");
}

TEST_CASE("a BMP of direct colours may have masks, or a palette that it does not use") {
    CHECK(texels_of(decode(bmp_file(1, 1, 24, 0, bmp_palette, "\1\2\3"))) ==
          Texels{{3, 2, 1, 255}});
    CHECK(texels_of(decode(bmp_file(1, 1, 32, 0, "", "\1\2\3\0"s))) == Texels{{3, 2, 1, 255}});
    CHECK(texels_of(decode(bmp_file(1, 1, 16, 3, little(4, {0xf800, 0x7e0, 0x1f}),
                                    little(2, {0xfc00})))) == Texels{{255, 130, 0, 255}});
    CHECK(
        texels_of(decode(bmp_file(1, 1, 32, 6, little(4, {0x3ff, 0xffc00, 0x3ff00000, 0xc0000000}),
                                  little(4, {0x400003ff})))) == Texels{{255, 0, 0, 85}});
    CHECK_THROWS_WITH(decode(bmp_file(1, 1, 0, 4, "", "a JPEG")), mentions("compression 4"));
}

TEST_CASE("a grey DDS is read though its masks are wider than its pixels") {
    const std::string format = little(4, {0x20000, 0, 8, 0xff000000, 0xff000000, 0xff000000});
    CHECK(texels_of(decode(dds_file(1, 1, format, "\7"))) == Texels{{7, 7, 7, 255}});
}

TEST_CASE("a PSD may be grey, packed or 16-bit") {
    CHECK(channels(decode(packed_psd_file()), "b") == "\7\7\7\11");
    const TextureContent wide = decode(psd_file(1, 1, 2, 16, "", "\0\0\x12\x34\x56\x78"s));
    CHECK(std::ranges::equal(wide.mips[0], bytes_of(little(2, {0x1234, 0x1234, 0x1234, 0x5678}))));
}

TEST_CASE("a PSD loses its white matte under transparency, but not under a painted alpha") {
    const std::string pink = "\0\0\xff\x7f\x7f\x80"s;
    CHECK(texels_of(decode(psd_file(1, 1, 4, 8, "\0\0\0\2\xff\xff"s, pink))) ==
          Texels{{255, 0, 0, 128}});
    CHECK(texels_of(decode(psd_file(1, 1, 4, 8, "\0\0\0\2\0\1"s, pink))) ==
          Texels{{255, 127, 127, 128}});
}

TEST_CASE("a Radiance image may have flat rows, from the bottom, and a CRLF header") {
    const TextureContent image = decode("#?RGBE\r\n\r\n+Y 2 +X 1\r\n\x80\0\0\x81\0\x80\0\xff"s);
    CHECK(exporting::decode_image(image.description.format, 1, 2, image.mips[0]) ==
          std::vector<std::array<float, 4>>{{0, 65504, 0, 1}, {1, 0, 0, 1}});
}

TEST_CASE("a Radiance image keeps values above 1") {
    const TextureContent image = decode(radiance_file());
    CHECK(exporting::decode_image(image.description.format, 8, 2, image.mips[0]).back() ==
          std::array{1.0F, 0.5F, 4.0F, 1.0F});
}

TEST_CASE("a DDS's masks and signed blocks are converted") {
    CHECK(texels_of(decode(dds_file(1, 1, little(4, {0x40, 0, 16, 0xf800, 0x7e0, 0x1f}),
                                    little(2, {0xf810})))) == Texels{{255, 0, 132, 255}});
    CHECK(texels_of(decode(dds_file(1, 1, little(4, {0x20001, 0, 16, 0xff, 0, 0, 0xff00}),
                                    "\7\11"))) == Texels{{7, 7, 7, 9}});
    CHECK(texels_of(decode(dds_file(1, 1, little(4, {4}) + "BC5S", little(8, {0x81, 0x00})))) ==
          Texels{{0, 128, 0, 255}});
}

TEST_CASE("every format, with cubes, layers and mips, survives export and import") {
    for (std::size_t index = 0; index < format::pixel_formats.size(); ++index) {
        const auto format = static_cast<PixelFormat>(index);
        for (const std::uint32_t layers : {1, 2}) {
            INFO(info(format).name << ", layers: " << layers);
            const TextureContent texture = random_blocks({.format = format,
                                                          .width = 10,
                                                          .height = 10,
                                                          .mips = 3,
                                                          .faces = 6,
                                                          .layers = layers,
                                                          .srgb = info(format).has_srgb,
                                                          .premultiplied = layers == 2});
            const auto check_same = [&](const std::string& file) {
                const TextureContent again = decode(file);
                CHECK(again.description == texture.description);
                CHECK(again.mips == texture.mips);
                CHECK(again.ready_for_device);
            };
            check_same(exporting::texture_to_ktx2(data_of(texture)));
            if (info(format).family == format::FormatFamily::astc) {
                CHECK_THROWS_WITH(exporting::texture_to_dds(data_of(texture)), mentions(".ktx2"));
            } else {
                check_same(exporting::texture_to_dds(data_of(texture)));
            }
        }
    }
}

TEST_CASE("a DDS holds each face with its mips, and a KTX2 each mip with its faces") {
    TextureContent cube({.width = 2, .height = 2, .mips = 2, .faces = 6});
    std::string by_face;
    std::array<std::string, 2> by_mip;
    for (std::uint32_t face = 0; face < 6; ++face) {
        for (std::uint32_t mip = 0; mip < 2; ++mip) {
            const auto letter = static_cast<char>((mip == 0 ? 'A' : 'a') + face);
            std::ranges::fill(cube.image(mip, face), static_cast<std::byte>(letter));
            by_face.append(cube.image(mip).size(), letter);
            by_mip[mip].append(cube.image(mip).size(), letter);
        }
    }
    CHECK(exporting::texture_to_dds(data_of(cube)).substr(148) == by_face);
    CHECK(exporting::texture_to_ktx2(data_of(cube)).ends_with(by_mip[1] + by_mip[0]));
}

TEST_CASE("a KTX2's zstd and zlib levels are inflated, and Basis is refused by name") {
    const TextureContent image = flat_atlas(32);
    const Bytes& level = image.mips[0];
    const std::string plain = exporting::texture_to_ktx2(data_of(image));
    const auto with_level = [&](std::uint32_t scheme, const std::string& stored) {
        const std::string start = plain.substr(0, plain.size() - level.size());
        return patched(patched(start, 44, little(4, {scheme})), 88, little(8, {stored.size()})) +
               stored;
    };
    std::string zstd(level.size(), '\0');
    zstd.resize(ZSTD_compress(zstd.data(), zstd.size(), level.data(), level.size(), 1));
    CHECK(decode(with_level(2, zstd)).mips == image.mips);

    std::string zlib(level.size(), '\0');
    libdeflate_compressor* deflater = libdeflate_alloc_compressor(1);
    zlib.resize(
        libdeflate_zlib_compress(deflater, level.data(), level.size(), zlib.data(), zlib.size()));
    libdeflate_free_compressor(deflater);
    CHECK(decode(with_level(3, zlib)).mips == image.mips);

    CHECK_THROWS_WITH(decode(with_level(2, zlib)), mentions("damaged"));
    CHECK_THROWS_WITH(decode(with_level(1, zstd)), mentions("Basis"));
}

TEST_CASE("an image that is cut short anywhere is an error") {
    for (const auto& [kind, file] : files_of_every_kind()) {
        for (std::size_t size = 0; size < file.size(); ++size) {
            INFO(kind << " cut to " << size << " of " << file.size());
            const Bytes cut(bytes_of(file).begin(), bytes_of(file).begin() + size);
            REQUIRE_THROWS_AS(decode_image_file(cut), ContentError);
        }
    }
}

TEST_CASE("an image with any one byte changed is refused, or read whole") {
    for (const auto& [kind, file] : files_of_every_kind()) {
        for (std::size_t at = 0; at < file.size(); ++at) {
            for (const char value : {'\0', '\1', '\x80', '\xff'}) {
                INFO(kind << " changed at " << at);
                try {
                    const TextureContent image = decode(patched(file, at, {value}));
                    REQUIRE(image.mips.at(0).size() == image.description.mip_size(0));
                } catch (const ContentError& error) {
                    REQUIRE(error.what() != ""s);
                }
            }
        }
    }
}

TEST_CASE("a size past the limit, or past what the file could hold, is refused") {
    CHECK_THROWS_WITH(decode(tga_file(20000, 4, 24, 0, "")), mentions("20000x4"));
    CHECK_THROWS_WITH(decode(tga_file(16384, 16384, 24, 0, "", 10)), mentions("truncated"));
    CHECK_THROWS_WITH(decode(png_file({16385, 1, 8, 0}, std::string(16385, 'a'))),
                      mentions("16384"));
    CHECK(decode(png_file({16384, 1, 8, 0}, std::string(16384, 'a'))).description.width == 16384);

    const std::string ktx2 = exporting::texture_to_ktx2(data_of(flat(4, 4, {})));
    CHECK_THROWS_WITH(decode(patched(ktx2, 20, little(4, {16384, 16384, 0, 2000}))),
                      mentions("limit"));
    CHECK_THROWS_WITH(decode(patched(ktx2, 20, little(4, {16384, 16384}))), mentions("too short"));
    CHECK_THROWS_WITH(decode(patched(ktx2, 40, little(4, {40}))), mentions("40 mips"));
}

TEST_CASE("a file that is no image that galley reads is named for what it is") {
    CHECK_THROWS_WITH(decode(""), mentions("empty"));
    CHECK_THROWS_WITH(decode("GIF89a and so on, at some length"), mentions("GIF"));
    CHECK_THROWS_WITH(decode("version https://git-lfs.github.com/spec/v1\n"), mentions("LFS"));
}

TEST_CASE("a header tells whether an image has alpha") {
    const auto answer = [](const std::string& file) {
        MemoryContext context;
        return HasAlphaQuestion::answer(context.add_file("a.png", file));
    };
    for (const auto& [kind, file] : files_of_every_kind()) {
        INFO(kind);
        CHECK(answer(file) == (kind == "KTX2" ? "yes" : "no"));
    }
    const std::string keyed = png_file({1, 1, 8, 3, false, {{1, 2, 3, 4}}}, "\0"s);
    CHECK(answer(keyed) == "yes");
    CHECK(answer(png_file({}, "rgba")) == "yes");
    CHECK(answer(tga_file(1, 1, 32, 8, "bgra")) == "yes");
    CHECK(answer(webp_file(flat(2, 2, {1, 2, 3, 4}))) == "yes");
    CHECK(answer("not an image") == "no");

    const std::string long_chunk = "\0\1\0\0tEXt"s + std::string(65536 + 4, 'a');
    CHECK(answer(keyed.substr(0, 33) + long_chunk + keyed.substr(33)) == "yes");
}
