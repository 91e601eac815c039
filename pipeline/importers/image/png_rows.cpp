#include "png_rows.hpp"

#include "inflate.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace galley::pipeline::image {

namespace {

enum class Filter : std::uint8_t { none, left, above, average, paeth };

/// The one of the three that is nearest to `left + above - corner`, in a form with no branch.
int paeth(int left, int above, int corner) {
    const int low = std::min(left, above);
    const int high = left + above - low;  // g++ makes a branch of `min` beside `max`.
    const int pivot = 3 * corner - above - left;
    const int unless_high = high <= pivot ? low : corner;
    return pivot <= low ? high : unless_high;
}

template <Filter filter>
int predict(int left, int above, int corner) {
    if constexpr (filter == Filter::none) return 0;
    if constexpr (filter == Filter::left) return left;
    if constexpr (filter == Filter::above) return above;
    if constexpr (filter == Filter::average) return (left + above) >> 1;
    return paeth(left, above, corner);
}

/// `above` and `row` are RGBA. `row` may overlap the part of `stored` that has been read.
template <std::size_t channels, Filter filter>
void unfilter(const std::uint8_t* stored, const std::uint8_t* above, std::uint8_t* row,
              std::size_t width) {
    constexpr bool grey = channels < 3;
    std::array<int, channels> left{};
    std::array<int, channels> corner{};
    for (std::size_t x = 0; x < width; ++x, stored += channels, above += 4, row += 4) {
#pragma GCC unroll 4
        for (std::size_t c = 0; c < channels; ++c) {
            const int over = above[grey ? 3 * c : c];
            left[c] = (stored[c] + predict<filter>(left[c], over, corner[c])) & 255;
            corner[c] = over;
        }
        row[0] = left[0];
        row[1] = left[grey ? 0 : 1];
        row[2] = left[grey ? 0 : 2];
        row[3] = channels % 2 == 0 ? left.back() : 255;
    }
}

/// In the order of `Filter`.
template <std::size_t channels>
constexpr std::array unfilters{unfilter<channels, Filter::none>, unfilter<channels, Filter::left>,
                               unfilter<channels, Filter::above>,
                               unfilter<channels, Filter::average>,
                               unfilter<channels, Filter::paeth>};

constexpr std::array unfilters_by_channels{unfilters<1>, unfilters<2>, unfilters<3>, unfilters<4>};

}  // namespace

std::optional<TextureContent> decode_png_rows(FileBytes stream, std::uint32_t width,
                                              std::uint32_t height, std::size_t channels) {
    // The stored rows, each after a byte that names its filter, are inflated into the end of the
    // picture's memory. The finished rows, written from its start, never catch up with them.
    const std::size_t row_size = std::size_t{4} * width;
    const std::size_t stored_size = 1 + channels * width;
    Bytes memory((row_size + 1) * height);
    const std::span<std::byte> rows = std::span(memory).last(stored_size * height);
    if (!inflate_zlib(stream, rows)) return std::nullopt;

    const auto& unfilter_with = unfilters_by_channels[channels - 1];
    const std::vector<std::uint8_t> zeros(row_size);
    for (std::size_t y = 0; y < height; ++y) {
        const auto* stored = reinterpret_cast<const std::uint8_t*>(&rows[y * stored_size]);
        auto* row = reinterpret_cast<std::uint8_t*>(&memory[y * row_size]);
        if (stored[0] >= unfilter_with.size()) return std::nullopt;
        unfilter_with[stored[0]](stored + 1, y == 0 ? zeros.data() : row - row_size, row, width);
    }
    memory.resize(row_size * height);

    TextureContent picture;
    picture.description = {.width = width, .height = height, .srgb = true};
    picture.mips.push_back(std::move(memory));
    return picture;
}

}  // namespace galley::pipeline::image
