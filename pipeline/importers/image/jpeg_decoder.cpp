#include "image_file.hpp"

#include <galley/pipeline/image_importer.hpp>

#include <fmt/core.h>

#include <array>
#include <csetjmp>
#include <cstdio>

// After <cstdio>, whose types these use.
#include <jpeglib.h>
// After <jpeglib.h>, whose configuration decides the list of messages.
#include <jerror.h>

namespace galley::pipeline::image {

namespace {

/// A progressive file spends at least a bit on each 8x8 block.
constexpr std::uint64_t densest_jpeg = 64 * 8;
/// Each scan is a pass over the image, and encoders write about ten.
constexpr int max_scans = 500;

/// libjpeg's state. It reports a fault by a long jump, which `run` turns into an exception.
class JpegReader {
public:
    JpegReader() {
        info.err = jpeg_std_error(&errors_);
        info.client_data = this;
        errors_.error_exit = fail;
        errors_.emit_message = fail_if_pixels_are_lost;
        progress_.progress_monitor = limit_scans;
        run([&] { jpeg_create_decompress(&info); });
        info.progress = &progress_;
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&info); }

    /// `calls` must hold nothing that has a destructor.
    template <class Calls>
    void run(const Calls& calls) {
        if (setjmp(exit_) != 0) report();
        calls();
    }

    jpeg_decompress_struct info{};

private:
    static JpegReader& self(j_common_ptr common) {
        return *static_cast<JpegReader*>(common->client_data);
    }

    [[noreturn]] static void fail(j_common_ptr common) { std::longjmp(self(common).exit_, 1); }

    /// libjpeg only warns where it makes up pixels, and also about stray bytes that do no harm.
    static void fail_if_pixels_are_lost(j_common_ptr common, int /*level*/) {
        const int code = common->err->msg_code;
        if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
            code == JWRN_MUST_RESYNC) {
            fail(common);
        }
    }

    static void limit_scans(j_common_ptr common) {
        if (self(common).info.input_scan_number > max_scans) fail(common);
    }

    [[noreturn]] void report() {
        if (errors_.msg_code == JWRN_JPEG_EOF) throw TruncatedImage();
        if (info.input_scan_number > max_scans) {
            throw ContentError(fmt::format("the JPEG has more than {} scans", max_scans));
        }
        std::array<char, JMSG_LENGTH_MAX> message{};
        errors_.format_message(reinterpret_cast<j_common_ptr>(&info), message.data());
        throw ContentError(fmt::format("the JPEG cannot be read: {}", message.data()));
    }

    jpeg_error_mgr errors_{};
    jpeg_progress_mgr progress_{};
    std::jmp_buf exit_{};
};

/// Inks are stored as Photoshop writes them, with 255 for none.
void inks_to_rgba(std::span<JSAMPLE> texels) {
    for (std::size_t at = 0; at < texels.size(); at += 4) {
        for (std::size_t ink = at; ink < at + 3; ++ink) {
            texels[ink] = static_cast<JSAMPLE>((texels[ink] * texels[at + 3] + 127) / 255);
        }
        texels[at + 3] = 255;
    }
}

}  // namespace

TextureContent decode_jpeg(FileBytes file) {
    JpegReader reader;
    jpeg_decompress_struct& info = reader.info;
    reader.run([&] {
        jpeg_mem_src(&info, reinterpret_cast<const unsigned char*>(file.data()), file.size());
        jpeg_read_header(&info, TRUE);
    });
    check_size(info.image_width, info.image_height, file, densest_jpeg);

    TextureContent picture = make_picture(PixelFormat::rgba8, info.image_width, info.image_height);
    const std::span texels(reinterpret_cast<JSAMPLE*>(picture.mips[0].data()),
                           picture.mips[0].size());
    const bool inks = info.out_color_space == JCS_CMYK;
    if (!inks) info.out_color_space = JCS_EXT_RGBA;
    reader.run([&] {
        jpeg_start_decompress(&info);
        while (info.output_scanline < info.output_height) {
            JSAMPROW row = &texels[std::size_t{info.output_scanline} * info.output_width * 4];
            jpeg_read_scanlines(&info, &row, 1);
        }
        jpeg_finish_decompress(&info);
    });
    if (inks) inks_to_rgba(texels);
    return picture;
}

}  // namespace galley::pipeline::image

std::string galley::pipeline::ImageImporter::jpeg_version() {
    constexpr int number = LIBJPEG_TURBO_VERSION_NUMBER;
    return fmt::format("{}.{}.{}", number / 1'000'000, number / 1000 % 1000, number % 1000);
}
