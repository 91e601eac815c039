#pragma once

#include <galley/format/texture.hpp>
#include <galley/pipeline/array.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace galley::pipeline {

using format::PixelFormat;
using format::TextureDescription;

/// An image, a cube or an array, before or after processing.
struct TextureContent {
    /// Before processing, `srgb` may go with any format. It says that the values carry the sRGB
    /// curve if they are used as colour.
    TextureDescription description;
    /// From the largest. Each holds its mip's pictures in order, with rows from the top.
    std::vector<Bytes> mips;
    /// Its author chose the format and the mips for a GPU, so they are kept where they can be.
    bool ready_for_device = false;

    TextureContent() = default;
    /// Leaves the texels uninitialised.
    explicit TextureContent(const TextureDescription& shape) : description(shape) {
        mips.reserve(shape.mips);
        for (std::uint32_t mip = 0; mip < shape.mips; ++mip) mips.emplace_back(shape.mip_size(mip));
    }

    [[nodiscard]] std::span<std::byte> image(std::uint32_t mip, std::uint32_t index = 0) {
        const std::size_t size = description.image_size(mip);
        return std::span(mips[mip]).subspan(index * size, size);
    }
    [[nodiscard]] std::span<const std::byte> image(std::uint32_t mip,
                                                   std::uint32_t index = 0) const {
        const std::size_t size = description.image_size(mip);
        return std::span(mips[mip]).subspan(index * size, size);
    }
};

}  // namespace galley::pipeline
