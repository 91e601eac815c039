#include "alpha.hpp"

#include "picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace galley::pipeline::texture {

namespace {

int to_level(float value) {
    return static_cast<int>(std::lrint(std::clamp(value, 0.0F, 1.0F) * 255));
}

/// For each 8-bit level, and for 256, the share of a picture whose alpha is at least that.
using Coverage = std::array<double, 257>;

Coverage measure_coverage(const Picture& picture) {
    std::array<std::uint32_t, 256> counts{};
    Array<Texel> row(picture.width);
    for (std::size_t y = 0; y < picture.height; ++y) {
        picture.load_row(y, row);
        for (const Texel texel : row) ++counts[to_level(texel[3])];
    }
    Coverage coverage{};
    double at_least = 0;
    for (int level = 255; level >= 0; --level) {
        at_least += counts[level];
        coverage[level] = at_least / picture.width / picture.height;
    }
    return coverage;
}

/// Texels above `level` are to pass, and `tie_share` of those at it.
struct Threshold {
    int level = 0;
    double tie_share = 1;
};

Threshold find_threshold(const Coverage& coverage, double wanted, double tolerance) {
    int level = 255;
    while (level > 1 && coverage[level] < wanted) --level;
    const double excess = coverage[level] - wanted;
    const double shortfall = wanted - coverage[level + 1];
    if (excess <= 0 || (excess <= tolerance && excess <= shortfall)) return {level, 1};
    return {level, shortfall <= tolerance ? 0 : shortfall / (excess + shortfall)};
}

/// From 0 to 1, and evenly spread over any patch of texels (the R2 sequence).
double dither(std::size_t x, std::size_t y) {
    return static_cast<std::uint32_t>(x * 3242174889U + y * 2447445414U) * 0x1p-32;
}

/// Stretches alpha on each side of `threshold` so that it falls at `passing`. 0 and 1 stay put.
void move_threshold(const Picture& picture, Threshold threshold, int passing) {
    // Block compression must not carry texels back across the cutoff, and blurs dither most.
    const bool dithered = threshold.tie_share > 0 && threshold.tie_share < 1;
    const int margin = dithered ? 24 : 6;
    const float lowest_pass = std::min(passing + margin, 255) / 255.0F;
    const float highest_fail = std::max(passing - 1 - margin, 0) / 255.0F;
    const float pivot = threshold.level / 255.0F;
    const float rise = (1 - lowest_pass) / std::max(1 - pivot, 1 / 255.0F);
    change_rows(picture, [&](std::span<Texel> row, std::size_t y) {
        for (std::size_t x = 0; x < row.size(); ++x) {
            const float alpha = row[x][3];
            const int level = to_level(alpha);
            const bool passes = level == threshold.level ? dither(x, y) < threshold.tie_share
                                                         : level > threshold.level;
            row[x][3] = passes ? 1 - (1 - alpha) * rise : alpha / pivot * highest_fail;
        }
    });
}

}  // namespace

void apply_color_key(TextureContent& texture, ColorKey key) {
    for_each_picture(texture, [&](const Picture& picture) {
        change_rows(picture.as_numbers(), [&](std::span<Texel> row, std::size_t /*y*/) {
            for (Texel& texel : row) {
                if (to_level(texel[0]) == key[0] && to_level(texel[1]) == key[1] &&
                    to_level(texel[2]) == key[2]) {
                    texel = Texel{};
                }
            }
        });
    });
}

std::uint8_t least_passing_alpha(float cutoff) {
    return static_cast<std::uint8_t>(std::ceil(std::clamp(cutoff, 0.0F, 1.0F) * 255));
}

void keep_alpha_coverage(TextureContent& texture, float cutoff) {
    const int passing = least_passing_alpha(cutoff);
    for (std::uint32_t index = 0; index < texture.description.images(); ++index) {
        const double wanted = measure_coverage(Picture(texture, 0, index).as_numbers())[passing];
        if (wanted == 0 || wanted == 1) continue;
        for (std::uint32_t mip = 1; mip < texture.description.mips; ++mip) {
            const Picture picture = Picture(texture, mip, index).as_numbers();
            const Coverage coverage = measure_coverage(picture);
            const double half_texel = 0.5 / picture.width / picture.height;
            const double tolerance = std::max(0.02 * std::min(wanted, 1 - wanted), half_texel);
            if (std::abs(coverage[passing] - wanted) <= tolerance) continue;
            move_threshold(picture, find_threshold(coverage, wanted, tolerance), passing);
        }
    }
}

void premultiply_alpha(TextureContent& texture) {
    for_each_picture(texture, [](const Picture& picture) {
        change_rows(picture, [](std::span<Texel> row, std::size_t /*y*/) {
            for (Texel& texel : row) texel *= Texel{texel[3], texel[3], texel[3], 1};
        });
    });
    texture.description.premultiplied = true;
}

}  // namespace galley::pipeline::texture
