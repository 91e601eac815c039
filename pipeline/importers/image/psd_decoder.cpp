// The merged image of a Photoshop file. stb would take any fourth channel for transparency, and so
// spoil the colours under a painted alpha channel.
#include "image_file.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

namespace galley::pipeline::image {

namespace {

/// PackBits makes at most 128 bytes from 2.
constexpr std::uint64_t densest_psd = 64;
constexpr std::uint64_t grey_mode = 1;
constexpr std::uint64_t rgb_mode = 3;

struct PsdHeader {
    std::uint64_t channels;
    std::uint64_t height;
    std::uint64_t width;
    std::uint64_t depth;
    std::uint64_t mode;

    static constexpr std::uint64_t size = 26;

    explicit PsdHeader(FileBytes file)
        : channels(big_endian(file, 12, 2)),
          height(big_endian(file, 14, 4)),
          width(big_endian(file, 18, 4)),
          depth(big_endian(file, 22, 2)),
          mode(big_endian(file, 24, 2)) {}

    [[nodiscard]] std::uint64_t colors() const { return mode == grey_mode ? 1 : 3; }
    [[nodiscard]] bool has_alpha() const { return channels > colors(); }
};

/// Takes a section with its length from the front of `rest`.
FileBytes take_section(FileBytes& rest) {
    const FileBytes section = slice(rest, 4, big_endian(rest, 0, 4));
    rest = rest.subspan(4 + section.size());
    return section;
}

/// A negative layer count says that alpha is the layers' transparency, and that the merged colour
/// was blended over white.
bool is_matted(FileBytes layers) {
    if (layers.size() < 6) return false;
    if (big_endian(layers, 0, 4) != 0) return big_endian(layers, 4, 2) >= 0x8000;
    // A 16-bit file has its layers in a tagged block.
    const std::string_view text(reinterpret_cast<const char*>(layers.data()), layers.size());
    const std::size_t block = text.find("8BIMLr16");
    return block != std::string_view::npos && big_endian(layers, block + 12, 2) >= 0x8000;
}

void unpack_bits(FileBytes packed, std::span<std::byte> row) {
    while (!row.empty() && packed.size() >= 2) {
        const int code = std::to_integer<int>(packed[0]);
        const bool repeats = code > 128;
        const std::size_t count = repeats ? 257 - code : (code + 1) % 129;
        const std::size_t stored = repeats ? 1 : count;
        if (count > row.size() || stored >= packed.size()) break;
        if (repeats) {
            std::fill_n(row.begin(), count, packed[1]);
        } else {
            std::copy_n(&packed[1], count, row.begin());
        }
        row = row.subspan(count);
        packed = packed.subspan(1 + stored);
    }
    if (!row.empty()) throw ContentError("the PSD has a damaged row");
}

/// The rows of each channel in turn.
class RowReader {
public:
    RowReader(const PsdHeader& header, FileBytes data) : row_(header.width * header.depth / 8) {
        const std::uint64_t compression = big_endian(data, 0, 2);
        if (compression > 1) throw ContentError("the PSD's merged image is zipped; save it again");
        if (compression == 1) sizes_ = slice(data, 2, 2 * header.channels * header.height);
        rest_ = data.subspan(2 + sizes_.size());
    }

    FileBytes next() {
        const FileBytes stored =
            slice(rest_, 0, sizes_.empty() ? row_.size() : big_endian(sizes_, 2 * index_++, 2));
        rest_ = rest_.subspan(stored.size());
        if (sizes_.empty()) return stored;
        unpack_bits(stored, row_);
        return row_;
    }

private:
    std::vector<std::byte> row_;
    FileBytes sizes_;
    FileBytes rest_;
    std::size_t index_ = 0;
};

template <class Channel>
void remove_white_matte(std::array<Channel, 4>& texel) {
    constexpr std::int64_t one = std::numeric_limits<Channel>::max();
    const std::int64_t alpha = texel[3];
    if (alpha == 0) return;
    for (std::size_t c = 0; c < 3; ++c) {
        texel[c] = std::max<std::int64_t>(((texel[c] + alpha - one) * one + alpha / 2) / alpha, 0);
    }
}

template <class Channel>
TextureContent read_planes(const PsdHeader& header, RowReader rows, bool matted) {
    TextureContent picture =
        make_picture(sizeof(Channel) == 1 ? PixelFormat::rgba8 : PixelFormat::rgba16, header.width,
                     header.height);
    const std::span texels(reinterpret_cast<std::array<Channel, 4>*>(picture.mips[0].data()),
                           header.width * header.height);
    for (std::size_t plane = 0; plane < header.colors() + (header.has_alpha() ? 1 : 0); ++plane) {
        const std::size_t channel = plane < header.colors() ? plane : 3;
        for (std::size_t y = 0; y < header.height; ++y) {
            const std::byte* stored = rows.next().data();
            for (auto& texel : texels.subspan(y * header.width, header.width)) {
                Channel value = std::to_integer<Channel>(*stored++);
                if constexpr (sizeof(Channel) == 2)
                    value = value << 8U | std::to_integer<Channel>(*stored++);
                if (channel == 0)
                    texel = {value, value, value, std::numeric_limits<Channel>::max()};
                texel[channel] = value;
                if (channel == 3 && matted) remove_white_matte(texel);
            }
        }
    }
    return picture;
}

}  // namespace

bool psd_has_alpha(FileBytes file) { return PsdHeader(file).has_alpha(); }

TextureContent decode_psd(FileBytes file) {
    const PsdHeader header(file);
    if (big_endian(file, 4, 2) != 1) throw ContentError("the file is a PSB; save it as a PSD");
    if ((header.mode != grey_mode && header.mode != rgb_mode) ||
        header.channels < header.colors() || (header.depth != 8 && header.depth != 16)) {
        throw ContentError("the PSD is not RGB or grey with 8 or 16 bits a channel");
    }
    check_size(header.width, header.height, file, densest_psd);
    FileBytes rest = file.subspan(PsdHeader::size);
    take_section(rest);  // The palette.
    take_section(rest);  // Resources.
    const bool matted = is_matted(take_section(rest));
    const RowReader rows(header, rest);
    return header.depth == 8 ? read_planes<std::uint8_t>(header, rows, matted)
                             : read_planes<std::uint16_t>(header, rows, matted);
}

}  // namespace galley::pipeline::image
