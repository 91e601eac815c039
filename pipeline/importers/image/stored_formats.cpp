#include "stored_formats.hpp"

namespace galley::pipeline::image {

namespace {

struct Alias {
    FormatCodes codes;
    StoredFormat stored;
};

using enum Number;

/// Formats that are read, but that cooked textures do not have.
constexpr auto aliases = std::to_array<Alias>({
    // DXGI's typeless forms, and Vulkan's BC1 without alpha.
    {{{27}, {}}, {PixelFormat::rgba8}},
    {{{70}, {131, 132}}, {PixelFormat::bc1}},
    {{{73}, {}}, {PixelFormat::bc2}},
    {{{76}, {}}, {PixelFormat::bc3}},
    {{{79}, {}}, {PixelFormat::bc4}},
    {{{82}, {}}, {PixelFormat::bc5}},
    {{{94}, {}}, {PixelFormat::bc6h}},
    {{{97}, {}}, {PixelFormat::bc7}},

    {{{81}, {140}}, {PixelFormat::bc4, signed_blocks}},
    {{{84}, {142}}, {PixelFormat::bc5, signed_blocks}},

    {{{61}, {9, 15}}, plain_channels(unorm, 1, 8)},
    {{{49}, {16, 22}}, plain_channels(unorm, 2, 8)},
    {{{}, {23, 29}}, plain_channels(unorm, 3, 8)},
    {{{56}, {70}}, plain_channels(unorm, 1, 16)},
    {{{35}, {77}}, plain_channels(unorm, 2, 16)},
    {{{}, {84}}, plain_channels(unorm, 3, 16)},
    {{{54}, {76}}, plain_channels(float16, 1, 16)},
    {{{34}, {83}}, plain_channels(float16, 2, 16)},
    {{{}, {90}}, plain_channels(float16, 3, 16)},
    {{{41}, {100}}, plain_channels(float32, 1)},
    {{{16}, {103}}, plain_channels(float32, 2)},
    {{{6}, {106}}, plain_channels(float32, 3)},

    {{{87, 91}, {44, 50}}, packed_channels(4, {{{16, 8}, {8, 8}, {0, 8}, {24, 8}}})},
    {{{88, 93}, {}}, packed_channels(4, {{{16, 8}, {8, 8}, {0, 8}}})},
    {{{}, {30, 36}}, packed_channels(3, {{{16, 8}, {8, 8}, {0, 8}}})},
    {{{24}, {64}}, packed_channels(4, {{{0, 10}, {10, 10}, {20, 10}, {30, 2}}})},
    {{{85}, {4}}, packed_channels(2, {{{11, 5}, {5, 6}, {0, 5}}})},
    {{{86}, {8}}, packed_channels(2, {{{10, 5}, {5, 5}, {0, 5}, {15, 1}}})},
    {{{115}, {}}, packed_channels(2, {{{8, 4}, {4, 4}, {0, 4}, {12, 4}}})},
    {{{65}, {}}, packed_channels(1, {{{}, {}, {}, {0, 8}}})},
});

}  // namespace

std::optional<CodedFormat> find_stored_format(FormatCode FormatCodes::* container,
                                              std::uint64_t code) {
    for (std::size_t index = 0; index < format_codes.size(); ++index) {
        const FormatCode& known = format_codes[index].*container;
        if (known.matches(code)) {
            return CodedFormat{{static_cast<PixelFormat>(index)}, code == known.srgb};
        }
    }
    for (const Alias& alias : aliases) {
        const FormatCode& known = alias.codes.*container;
        if (known.matches(code)) return CodedFormat{alias.stored, code == known.srgb};
    }
    return std::nullopt;
}

}  // namespace galley::pipeline::image
