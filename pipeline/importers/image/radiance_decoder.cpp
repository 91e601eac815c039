// Radiance HDR, straight to half floats. stb goes through 32-bit floats, and so cannot hold a
// panorama of the largest size.
#include "image_file.hpp"
#include "stored_texels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>
#include <string>
#include <vector>

namespace galley::pipeline::image {

namespace {

/// A run makes at most 127 texels from 2 bytes in each of 4 channels.
constexpr std::uint64_t densest_radiance = 16;

/// Three mantissas and their exponent.
using Rgbe = std::array<std::uint8_t, 4>;

std::string_view take_line(FileBytes& rest) {
    const std::string_view text(reinterpret_cast<const char*>(rest.data()), rest.size());
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos) throw TruncatedImage();
    rest = rest.subspan(end + 1);
    return text.substr(0, end != 0 && text[end - 1] == '\r' ? end - 1 : end);
}

struct Resolution {
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    bool from_bottom = false;
};

Resolution take_header(FileBytes& rest) {
    for (std::string_view line = take_line(rest); !line.empty(); line = take_line(rest)) {
        if (line.starts_with("FORMAT=") && !line.contains("rgbe")) {
            throw ContentError("the Radiance image is not RGBE");
        }
    }
    std::istringstream line{std::string(take_line(rest))};
    std::string down;
    std::string across;
    Resolution size;
    if (!(line >> down >> size.height >> across >> size.width) || (down != "-Y" && down != "+Y") ||
        across != "+X") {
        throw ContentError("the Radiance image does not state its size as `-Y height +X width`");
    }
    size.from_bottom = down == "+Y";
    return size;
}

void take_runs(FileBytes& rest, std::size_t channel, std::span<Rgbe> row) {
    while (!row.empty()) {
        const std::size_t code = little_endian(rest, 0, 1);
        const bool repeats = code > 128;
        const std::size_t count = repeats ? code - 128 : code;
        if (count == 0 || count > row.size())
            throw ContentError("the Radiance image has a damaged row");
        const FileBytes values = slice(rest, 1, repeats ? 1 : count);
        for (std::size_t i = 0; i < count; ++i)
            row[i][channel] = std::to_integer<std::uint8_t>(values[repeats ? 0 : i]);
        row = row.subspan(count);
        rest = rest.subspan(1 + values.size());
    }
}

void take_row(FileBytes& rest, std::span<Rgbe> row) {
    constexpr std::uint64_t run_length_mark = 0x02020000;
    if (row.size() >= 8 && big_endian(rest, 0, 4) == run_length_mark + row.size()) {
        rest = rest.subspan(4);
        for (std::size_t channel = 0; channel < 4; ++channel) take_runs(rest, channel, row);
    } else {
        std::memcpy(row.data(), slice(rest, 0, row.size_bytes()).data(), row.size_bytes());
        rest = rest.subspan(row.size_bytes());
    }
}

/// By `exponent * 256 + mantissa`.
const std::vector<std::uint16_t>& halves() {
    static const std::vector<std::uint16_t> table = [] {
        std::vector<std::uint16_t> values(1U << 16U);
        for (int i = 256; i < 1 << 16; ++i)
            values[i] = to_half(std::ldexp(static_cast<float>(i & 255), (i >> 8) - 136));
        return values;
    }();
    return table;
}

}  // namespace

TextureContent decode_radiance(FileBytes file) {
    FileBytes rest = file;
    const Resolution size = take_header(rest);
    check_size(size.width, size.height, file, densest_radiance);

    TextureContent picture = make_picture(PixelFormat::rgba16f, size.width, size.height);
    auto* texels = reinterpret_cast<std::array<std::uint16_t, 4>*>(picture.mips[0].data());
    const std::uint16_t one = to_half(1);
    std::vector<Rgbe> row(size.width);
    for (std::size_t y = 0; y < size.height; ++y) {
        take_row(rest, row);
        const std::size_t from_top = size.from_bottom ? size.height - 1 - y : y;
        std::ranges::transform(
            row, texels + from_top * size.width, [&, &table = halves()](Rgbe texel) {
                const std::uint16_t* half = &table[texel[3] * 256];
                return std::array{half[texel[0]], half[texel[1]], half[texel[2]], one};
            });
    }
    return picture;
}

}  // namespace galley::pipeline::image
