#include "normal_map.hpp"

#include "picture.hpp"

#include <algorithm>
#include <cmath>

namespace galley::pipeline::texture {

namespace {

/// How far white stands above black, as a share of the image's longest side.
constexpr float relief = 1.0F / 64;

/// The picture tiles, and green points to its top.
void normals_from_heights(const Picture& picture) {
    const std::size_t width = picture.width;
    const std::size_t height = picture.height;
    Array<float> heights(width * height);
    change_rows(picture, [&](std::span<Texel> row, std::size_t y) {
        for (std::size_t x = 0; x < width; ++x) heights[y * width + x] = row[x][0];
    });
    const float slope_per_difference = relief * std::max(width, height) / 2;
    change_rows(picture, [&](std::span<Texel> row, std::size_t y) {
        const float* above = &heights[(y + height - 1) % height * width];
        const float* level = &heights[y * width];
        const float* below = &heights[(y + 1) % height * width];
        for (std::size_t x = 0; x < width; ++x) {
            const float left = level[(x == 0 ? width : x) - 1];
            const float right = level[x + 1 == width ? 0 : x + 1];
            const float across = (left - right) * slope_per_difference;
            const float up = (below[x] - above[x]) * slope_per_difference;
            const float length = std::sqrt(across * across + up * up + 1);
            row[x] = Texel{across, up, 1, length} / length * 0.5F + 0.5F;
        }
    });
}

void restore_z(const Picture& picture) {
    change_rows(picture, [](std::span<Texel> row, std::size_t /*y*/) {
        std::ranges::transform(row, row.begin(), codecs::with_normal_z);
    });
}

/// A grey image that was saved as colour JPEG or in blocks is no longer exactly grey.
bool is_nearly_grey(Texel texel) {
    constexpr float tolerance = 0.05F;
    return std::abs(texel[0] - texel[1]) <= tolerance && std::abs(texel[0] - texel[2]) <= tolerance;
}

bool lacks_blue(Texel texel) { return texel[2] == 0; }

}  // namespace

void complete_normals(TextureContent& texture) {
    texture.description.srgb = false;
    if (all_texels(texture, is_nearly_grey)) {
        for_each_picture(texture, normals_from_heights);
    } else if (all_texels(texture, lacks_blue)) {
        for_each_picture(texture, restore_z);
    }
}

}  // namespace galley::pipeline::texture
