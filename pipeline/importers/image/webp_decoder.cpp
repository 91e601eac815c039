#include "image_file.hpp"

#include <galley/pipeline/image_importer.hpp>

#include <fmt/core.h>
#include <webp/decode.h>

namespace galley::pipeline::image {

namespace {

const std::uint8_t* bytes_of(FileBytes file) {
    return reinterpret_cast<const std::uint8_t*>(file.data());
}

WebPBitstreamFeatures read_features(FileBytes file) {
    WebPBitstreamFeatures features{};
    const VP8StatusCode status = WebPGetFeatures(bytes_of(file), file.size(), &features);
    if (status == VP8_STATUS_NOT_ENOUGH_DATA) throw TruncatedImage();
    if (status != VP8_STATUS_OK) throw ContentError("the file is not a sound WebP image");
    return features;
}

}  // namespace

bool webp_has_alpha(FileBytes file) { return read_features(file).has_alpha != 0; }

TextureContent decode_webp(FileBytes file) {
    const WebPBitstreamFeatures features = read_features(file);
    if (features.has_animation != 0) throw ContentError("the WebP is animated; save one frame");
    check_size(features.width, features.height);
    const FileBytes riff = slice(file, 0, 8 + little_endian(file, 4, 4));

    TextureContent picture = make_picture(PixelFormat::rgba8, features.width, features.height);
    Bytes& texels = picture.mips.front();
    if (WebPDecodeRGBAInto(bytes_of(riff), riff.size(),
                           reinterpret_cast<std::uint8_t*>(texels.data()), texels.size(),
                           features.width * 4) == nullptr) {
        throw ContentError("the WebP is damaged");
    }
    return picture;
}

}  // namespace galley::pipeline::image

std::string galley::pipeline::ImageImporter::webp_version() {
    const int number = WebPGetDecoderVersion();
    return fmt::format("{}.{}.{}", number >> 16, number >> 8 & 255, number & 255);
}
